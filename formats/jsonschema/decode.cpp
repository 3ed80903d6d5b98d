#include <fmt/core.h>

#include <algorithm>

#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/yaml.hpp"
#include "formats/common/repeated_keys.hpp"
#include "formats/jsonschema/jsonschema.hpp"
#include "formats/jsonschema/reader.hpp"

namespace coremodels::jsonschema {
namespace {

// A root that only holds definitions is no type: what it says is said of the whole schema.
bool dissolve_empty_root(Schema& schema, TypeId root) {
  Type& type = schema.types[root];
  const bool constrains = std::ranges::any_of(type.aliased.facts, &Fact::is_constraint);
  if (!type.is(Type::Kind::Alias) || !type.aliased.is(Shape::Kind::Any) || constrains) return false;
  if (count_references(schema)[root] > 0) return false;
  append(schema.facts, std::exchange(type.facts, {}));
  append(schema.facts, std::exchange(type.aliased.facts, {}));
  type.anonymous = true;
  return true;
}

}  // namespace

std::string_view other_kind_of(const Value& document) {
  const auto has_version = [&](const char* key) {
    return !document[key].text().empty() && document.find("type") == nullptr;
  };
  if (has_version("openapi")) return "an OpenAPI description";
  if (has_version("asyncapi")) return "an AsyncAPI description";
  return document["kind"].is_text("CustomResourceDefinition") ? "a Kubernetes CustomResourceDefinition" : "";
}

bool recognises(const Source& /*source*/, const Value& tree) {
  if (!other_kind_of(tree).empty() || (!tree["swagger"].text().empty() && tree.find("type") == nullptr)) return false;
  if (tree["type"].is_text("Feature") && tree.find("geometry") != nullptr)
    return false;  // GeoJSON has `properties` too
  for (const char* keyword : {"$schema", "properties", "$defs", "definitions", "$ref", "allOf", "anyOf", "oneOf"}) {
    if (tree.find(keyword) != nullptr) return true;
  }
  const Value& type = tree["type"];
  return type.is_array() || (type.is_string() && (scalar_for(type.text(), "") || type.is_text("object") ||
                                                  (type.is_text("array") && !tree["items"].is_string())));
}

Schema decode(const Source& source, DecodeContext& context) {
  RepeatedKeys repeated;
  const Value root = parse_json_or_yaml(source, &repeated);
  if (!is_schema(root)) {
    throw InputError(root.where,
                     fmt::format("A JSON Schema is an object, but the document is {}.", describe(root.kind())));
  }
  if (const std::string_view kind = other_kind_of(root); !kind.empty())
    throw InputError(root.where, fmt::format("The document is {}, and no JSON Schema.", kind));
  Schema schema;
  schema.tells_absent_from_null = true;
  schema.name =
      root["title"].is_string() && !root["title"].text().empty() ? root["title"].text() : stem_of(source.name());
  Reader reader(schema, root, &context);
  const TypeId root_type = reader.read_document({schema.name, schema.name});
  if (!dissolve_empty_root(schema, root_type)) schema.root = root_type;

  // With no `$schema` a validator assumes the newest draft, so an older one that the keywords imply has to be stated.
  const Document& document = reader.document();
  const bool must_be_stated = root.find("$schema") == nullptr && document.draft() != Draft::V2020;
  schema.facts.emplace_back(Feature::Spelling, uri_of(document.draft()), root.where,
                            must_be_stated ? "$schema" : "draft");
  note_repeated_keys(repeated, schema);
  return schema;
}

}  // namespace coremodels::jsonschema
