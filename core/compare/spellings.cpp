#include "core/compare/spellings.hpp"

#include <algorithm>

#include "core/model/bounds.hpp"
#include "core/model/walk.hpp"

namespace coremodels {
namespace {

// Formats that write a pattern between slashes have to escape a slash; others may.
std::string with_plain_slashes(std::string_view pattern) {
  std::string plain;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '\\' && at + 1 < pattern.size()) {
      ++at;
      if (pattern[at] != '/') plain += '\\';
    }
    plain += pattern[at];
  }
  return plain;
}

// `{"not": {}}`
bool forbids_everything(const Fact& fact) {
  if (fact.feature != Feature::Condition || fact.key != "not" || fact.shapes.size() != 1) return false;
  const Shape& forbidden = fact.shapes.front();
  return forbidden.is(Shape::Kind::Any) && forbidden.nullable && forbidden.facts.empty();
}

bool admits_no_property(const Fact& fact) {
  if (fact.feature != Feature::OpenContent) return false;
  const Shape& values = fact.shapes.front();
  return (values.is(Shape::Kind::Never) && !values.nullable) ||
         std::any_of(values.facts.begin(), values.facts.end(), forbids_everything);
}

}  // namespace

void unify_spellings(Schema& schema) {
  for (Type& type : schema.types) std::erase_if(type.facts, admits_no_property);
  walk(schema, [](Shape& shape) {
    if (shape.is(Shape::Kind::Scalar))
      std::erase_if(shape.facts, [&](const Fact& fact) { return is_implied(fact, shape.scalar); });
  });
  walk(schema, [](Fact& fact) {
    if (fact.feature == Feature::Pattern) fact.value = with_plain_slashes(fact.value.text());
    if (fact.feature == Feature::NativeType && fact.value.is_text(""))
      fact = Fact(Feature::Untyped, Value(), fact.where);
  });
}

}  // namespace coremodels
