#pragma once

#include <string>
#include <vector>

#include "core/model/schema.hpp"
#include "core/transform/ledger.hpp"

namespace coremodels::testing {

inline Element field(std::string name, Scalar scalar = {}) {
  Element element;
  element.name = std::move(name);
  element.shape = Shape::of(scalar, {});
  return element;
}

inline TypeId add_record(Schema& schema, const std::string& name, std::vector<Element> elements,
                         const std::vector<TypeId>& parents = {}) {
  Type record;
  record.path = record.name = name;
  record.elements = std::move(elements);
  for (const TypeId parent : parents) {
    record.facts.emplace_back(Feature::Extends, std::vector{Shape::reference(parent, {})}, Span{});
  }
  return schema.add(std::move(record));
}

// "code path; code path"
inline std::string summary_of(const Ledger& ledger) {
  std::string text;
  for (const Loss& loss : ledger) {
    text.append(text.empty() ? "" : "; ").append(describe(loss.cause).code).append(" ").append(loss.path);
  }
  return text;
}

}  // namespace coremodels::testing
