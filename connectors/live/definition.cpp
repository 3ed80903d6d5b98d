#include "connectors/live/definition.hpp"

#include <array>
#include <set>

#include "connectors/live/endpoints.hpp"
#include "connectors/live/entities.hpp"
#include "connectors/live/json_path.hpp"
#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/files.hpp"
#include "formats/jsonschema/writer.hpp"
#include "formats/openapi/document.hpp"
#include "formats/openapi/openapi.hpp"

namespace coremodels::live {
namespace {

void find_references(const Value& schema, std::set<std::string>& seen, std::vector<std::string>& names) {
  for (const Value& item : schema.items()) find_references(item, seen, names);
  for (const Member& member : schema.members()) {
    find_references(member.value, seen, names);
    if (member.key != "$ref" || !member.value.is_string()) continue;
    std::string name = jsonschema::definition_named_by(member.value);
    if (seen.insert(name).second) names.push_back(std::move(name));
  }
}

// Any value is written for such a reference, which a check would else pass in silence.
void keep_unresolved(Schema& schema) {
  walk(schema, [](auto& node) {
    if constexpr (requires { node.feature; }) {
      if (node.feature != Feature::Unresolved) return;
      node.feature = Feature::NativeNote;
      node.key = kUnresolvedKeyword;
    }
  });
}

}  // namespace

std::string_view name_of(Verb verb) {
  constexpr std::array kNames{"list", "get", "api_search", "download"};
  return kNames.at(static_cast<std::size_t>(verb));
}

const Parameter* Endpoint::find_parameter(std::string_view alias) const {
  return find_where(parameters, [&](const Parameter& one) { return one.alias == alias; });
}

Definition::Definition(const std::string& file) : source_(read_source(file)) {
  context_.folders = {std::filesystem::absolute(file).parent_path()};
  context_.start_from(*source_);
  Schema schema = openapi::decode(*source_, context_);
  schema.format = openapi::kName;
  const Value& document = *openapi::unchanged_document(schema);
  version = document["info"]["version"].text();
  can_say_null = document.find("openapi") != nullptr;
  servers = document["servers"];
  security_schemes = can_say_null ? document["components"]["securitySchemes"] : document["securityDefinitions"];
  error_check = document["info"]["x-airbyte-response-error-check"];

  keep_unresolved(schema);
  Tally unread(number_nodes(schema), "JSON Schema");
  jsonschema::Writer writer(schema, jsonschema::Draft::V2020, unread, "$defs", {});
  definitions_ = writer.write_definitions();
  for (const Member& named : definitions_.members()) index_.emplace(named.key, index_.size());
  const std::vector<api::Operation> operations = api::operations_of(schema);
  entities = entities_of(operations, *this, [&](const api::Operation& operation) {
    return endpoint_of(operation, *this, [&](const Shape& shape) { return writer.write(shape); });
  });
  if (entities.empty()) throw InputError::in_file(file, "The description has no operation that reads.");
}

Value Definition::standalone(Value schema) const {
  std::set<std::string> seen;
  std::vector<std::string> names;
  find_references(schema, seen, names);
  Value reached;
  for (std::size_t at = 0; at < names.size(); ++at) {
    const auto found = index_.find(names[at]);
    if (found == index_.end()) continue;
    const Member& definition = definitions_.members()[found->second];
    reached.add(definition.key, definition.value);
    find_references(definition.value, seen, names);
  }
  if (!reached.is_null()) schema.slot("$defs") = std::move(reached);
  return schema;
}

Value Definition::record_schema(const Endpoint& endpoint, Verb verb) const {
  const jsonschema::Outline found = JsonPath(endpoint.records).follow(outline_of(endpoint.reply));
  return standalone((found.is_list() && verb != Verb::Get ? found.item() : found).schema());
}

}  // namespace coremodels::live
