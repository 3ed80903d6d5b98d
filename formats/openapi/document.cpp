#include "formats/openapi/document.hpp"

#include "core/model/walk.hpp"
#include "core/text/digest.hpp"
#include "formats/openapi/openapi.hpp"

namespace coremodels::openapi {
namespace {

constexpr const char* kDocument = "document";
constexpr const char* kOutline = "outline";

// Of all that a plan can change.
std::string outline_of(const Schema& schema) {
  std::string outline;
  for (const Type& type : schema.types) {
    walk(type, [&](const auto& node) {
      if constexpr (requires { node.name; }) outline.append(node.name);
      if constexpr (requires { node.scalar; })
        outline += {static_cast<char>(node.kind), static_cast<char>(node.scalar.kind)};
      outline += ' ';
    });
  }
  return digest16(outline);
}

}  // namespace

void keep_document(Value document, Schema& schema) {
  prune(schema);
  const Span where = document.where;
  document.share();
  schema.facts.emplace_back(Feature::Spelling, outline_of(schema), where, kOutline);
  schema.facts.emplace_back(Feature::Spelling, std::move(document), where, kDocument);
}

const Value* unchanged_document(const Schema& schema) {
  const Fact* outline = schema.format == kName ? find(schema.facts, Feature::Spelling, kOutline) : nullptr;
  return outline != nullptr && outline->value.is_text(outline_of(schema))
             ? &find(schema.facts, Feature::Spelling, kDocument)->value
             : nullptr;
}

void forget_document(Schema& schema) {
  if (schema.format != kName) return;
  std::erase_if(schema.facts, [](const Fact& fact) {
    return fact.feature == Feature::Spelling && (fact.key == kDocument || fact.key == kOutline);
  });
}

}  // namespace coremodels::openapi
