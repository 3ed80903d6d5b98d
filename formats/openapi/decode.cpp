// Walks paths, webhooks and callbacks, and makes a fact of each operation.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"
#include "formats/common/api/description.hpp"
#include "formats/common/repeated_keys.hpp"
#include "formats/openapi/document.hpp"
#include "formats/openapi/openapi.hpp"
#include "formats/openapi/parts.hpp"

namespace coremodels::openapi {
namespace {

using api::Operation;
using Kind = Value::Kind;

bool is_method(const std::string& key) {
  return is_one_of(key, {"get", "put", "post", "delete", "options", "head", "patch", "trace", "query"});
}

const Value& version_of(const Value& document) {
  return document[document.find("openapi") != nullptr ? "openapi" : "swagger"];
}

class Decoder {
 public:
  Decoder(const Value& root, DecodeContext& context, Schema& schema)
      : root_(root),
        schema_(schema),
        is_version_2_(root.find("openapi") == nullptr),
        schemas_(schema, root, context,
                 is_version_2_ || root["openapi"].text().starts_with("3.0") ? jsonschema::Draft::V7
                                                                            : jsonschema::Draft::V2020),
        parts_(schemas_, is_version_2_) {}

  void run() {
    api::read_heading(root_,
                      {"openapi",
                       "swagger",
                       "paths",
                       "webhooks",
                       "x-webhooks",
                       "definitions",
                       "parameters",
                       "responses",
                       "consumes",
                       "produces",
                       "host",
                       "basePath",
                       "schemes",
                       "servers",
                       "security",
                       "components/schemas",
                       "components/responses",
                       "components/requestBodies",
                       "components/parameters",
                       "components/headers",
                       "components/callbacks",
                       "components/pathItems",
                       "components/mediaTypes"},
                      schema_);
    read_components();
    api::require(root_["paths"], Kind::Object, "'paths'");
    // The whole of `paths` may be in a file of its own.
    if (const Value* paths = schemas_.resolve(root_["paths"])) {
      for (const Member& path : paths->members()) {
        if (!path.key.starts_with("x-")) read_path_item(path.value, {.path = path.key});
      }
    }
    for (const char* key : {"webhooks", "x-webhooks"}) {
      for (const Member& hook : root_[key].members())
        read_path_item(hook.value, {.path = hook.key, .is_outbound = true});
    }
    schemas_.finish();
  }

 private:
  const Value& components(const char* of_version_3, const char* of_version_2) {
    const Value* all = is_version_2_ ? &root_ : schemas_.resolve(root_["components"]);
    const Value* group =
        all != nullptr ? schemas_.resolve((*all)[is_version_2_ ? of_version_2 : of_version_3]) : nullptr;
    if (group == nullptr) return none_;
    api::require(*group, Kind::Object, fmt::format("'{}'", is_version_2_ ? of_version_2 : of_version_3));
    return *group;
  }

  // A body that operations share is named after its component.
  void read_components() {
    schemas_.add_named(
        collect(components("schemas", "definitions").members(), [](const Member& member) { return &member; }));
    for (const Member& entry : components("responses", "responses").members()) {
      const std::string name = pascal_case(entry.key);
      if (const Value* response = schemas_.peek(entry.value))
        parts_.read_response(*response, none_, name.ends_with("Response") ? name : name + "Response");
    }
    for (const Member& entry : components("requestBodies", "").members()) {
      Operation unused;
      const std::string name = pascal_case(entry.key);
      if (schemas_.peek(entry.value) != nullptr)
        parts_.read_request({}, entry.value, none_,
                            name.ends_with("Request") ? name.substr(0, name.rfind("Request")) : name, unused);
    }
    schemes_ = &components("securitySchemes", "securityDefinitions");
  }

  // `start` has what all its operations share.
  void read_path_item(const Value& node, const Operation& start) {
    api::require(node, Kind::Object, "A path item");
    const Value* target = schemas_.resolve(node);
    if (target == nullptr) return;
    // What stands beside its `$ref` adds to it.
    std::vector<const Member*> members = collect(node.members(), [](const Member& member) { return &member; });
    for (const Member& member : target->members()) {
      if (node.find(member.key) == nullptr) members.push_back(&member);
    }
    Value shared = Value::object();
    for (const Member* member : members) {
      if (!is_method(member->key) && !is_one_of(member->key, {"$ref", "parameters", "additionalOperations"}))
        shared.edit_members().push_back(*member);
    }
    const Value& parameters = (node.find("parameters") != nullptr ? node : *target)["parameters"];
    for (const Member* member : members) {
      if (is_method(member->key)) read_operation(*member, parameters, shared, start);
      if (member->key != "additionalOperations") continue;
      for (const Member& other : member->value.members()) read_operation(other, parameters, shared, start);
    }
  }

  void read_operation(const Member& entry, const Value& inherited, const Value& shared, Operation operation) {
    api::require(entry.value, Kind::Object, "An operation");
    const Value* found = schemas_.resolve(entry.value);
    if (found == nullptr) return;
    const Value& node = *found;
    operation.where = entry.where;
    operation.method = upper_case(entry.key);
    if (!subjects_.insert(operation.subject()).second) return;
    operation.id = node["operationId"].text();
    operation.is_deprecated = node["deprecated"].is_true();
    operation.rest = api::rest_of(node, {"operationId", "deprecated", "parameters", "requestBody", "responses",
                                         "callbacks", "security", "servers", "consumes", "produces", "schemes"});
    for (const Member& member : shared.members()) {
      if (member.key != "servers" && operation.rest.find(member.key) == nullptr)
        operation.rest.edit_members().push_back(member);
    }
    const std::string name =
        pascal_case(operation.id.empty() ? fmt::format("{} {} {}", lower_case(entry.key), operation.callback,
                                                       operation.callback.empty() ? operation.path : "")
                                         : operation.id);
    parts_.read_request(parameters_of(node["parameters"], inherited), node["requestBody"],
                        own_or_usual(node, "consumes"), name, operation);
    read_responses(node, name, operation);
    // The document's are those of the provider.
    operation.security = read_security(operation.is_outbound ? node["security"] : own_or_usual(node, "security"));
    operation.servers = servers_of(node, shared, operation.is_outbound);
    budget_.charge(operation.caller.empty() ? 0 : kCostOfCallback, entry.where);
    const Operation start{.is_outbound = !operation.is_outbound, .caller = operation.subject()};
    schema_.facts.push_back(std::move(operation).to_fact());
    read_callbacks(node["callbacks"], start);
  }

  const Value& own_or_usual(const Value& operation, const char* key) const {
    return (operation[key].is_null() ? root_ : operation)[key];
  }

  // An operation's own replace those of its path item.
  std::vector<const Value*> parameters_of(const Value& own, const Value& inherited) {
    std::vector<const Value*> parameters;
    std::map<std::pair<std::string, std::string>, std::size_t> places;
    for (const Value* given : {&inherited, &own}) {
      const Value* list = schemas_.resolve(*given);
      if (list == nullptr) continue;
      api::require(*list, Kind::Array, "'parameters'");
      for (const Value& item : list->items()) {
        const Value* parameter = schemas_.resolve(item);
        if (parameter == nullptr) continue;
        api::require(*parameter, Kind::Object, "A parameter");
        const std::string& place = (*parameter)["in"].text();
        const std::string& name = (*parameter)["name"].text();
        const auto [known, is_new] =
            places.try_emplace({place, place == "header" ? lower_case(name) : name}, parameters.size());
        (is_new ? parameters.emplace_back() : parameters[known->second]) = parameter;
      }
    }
    return parameters;
  }

  void read_responses(const Value& node, const std::string& name, Operation& operation) {
    const Value* responses = schemas_.resolve(node["responses"]);
    if (responses == nullptr) return;
    api::require(*responses, Kind::Object, "'responses'");
    std::string usual;
    for (const Member& entry : responses->members()) {
      if (entry.key.starts_with('2') && (usual.empty() || entry.key < usual)) usual = entry.key;
    }
    for (const Member& entry : responses->members()) {
      const Value* response = entry.key.starts_with("x-") ? nullptr : schemas_.resolve(entry.value);
      if (response == nullptr) continue;
      const std::string status = entry.key == "default" ? entry.key : upper_case(entry.key);
      const std::string suffix = entry.key == usual ? "" : entry.key == "default" ? "Default" : status;
      operation.responses.push_back(
          parts_.read_response(*response, own_or_usual(node, "produces"), fmt::format("{}Response{}", name, suffix)));
      operation.responses.back().status = status;
    }
  }

  // A callback may have callbacks, and so come back to itself.
  void read_callbacks(const Value& callbacks, Operation start) {
    for (const Member& entry : callbacks.members()) {
      const Value* callback = schemas_.resolve(entry.value);
      if (callback == nullptr) continue;
      for (const Member& expression : callback->members()) {
        const std::pair visit(schemas_.peek(expression.value), start.is_outbound);
        if (expression.key.starts_with("x-") || !open_callbacks_.insert(visit).second) continue;
        const DepthGuard guard(depth_, expression.where);
        start.callback = entry.key;
        start.path = expression.key;
        read_path_item(expression.value, start);
        open_callbacks_.erase(visit);
      }
    }
  }

  api::Security read_security(const Value& requirements) {
    api::require(requirements, Kind::Array, "'security'");
    api::Security security{requirements.where};
    for (const Value& requirement : requirements.items()) {
      std::vector<api::Credential>& together = security.alternatives.emplace_back();
      for (const Member& need : requirement.members()) {
        const Value* definition = schemes_->find(need.key);
        together.push_back(
            api::credential_of(need.key, definition != nullptr ? schemas_.resolve(*definition) : nullptr, need.value));
      }
    }
    return security;
  }

  Value servers_of(const Value& operation, const Value& path_item, bool is_outbound) const {
    for (const Value* owner : {&operation, &path_item, is_outbound ? &none_ : &root_}) {
      if (!(*owner)["servers"].items().empty()) return (*owner)["servers"];
    }
    Value servers = Value::array();
    const Value& host = root_["host"];
    const std::string& base = root_["basePath"].text();
    servers.where = host.is_string() ? host.where : root_["basePath"].where;
    if (host.is_string()) {
      const Value& schemes = own_or_usual(operation, "schemes");
      for (const std::string& scheme : schemes.items().empty() ? std::vector<std::string>{""} : schemes.texts())
        servers.push(
            Value::object({{"url", fmt::format("{}{}//{}{}", scheme, scheme.empty() ? "" : ":", host.text(), base)}}));
    } else if (!base.empty()) {
      servers.push(Value::object({{"url", base}}));
    }
    return servers;
  }

  static constexpr std::size_t kCostOfCallback = 100;  // in nodes: callbacks that share others multiply

  const Value none_;
  const Value& root_;
  Schema& schema_;
  bool is_version_2_;
  jsonschema::EmbeddedSchemas schemas_;
  PartReader parts_;
  const Value* schemes_ = &none_;
  std::set<std::string> subjects_;
  std::set<std::pair<const Value*, bool>> open_callbacks_;
  GrowthBudget budget_;
  int depth_ = 0;
};

}  // namespace

bool recognises(const Source& /*source*/, const Value& tree) {
  const std::string& version = version_of(tree).text();
  // A package.json or a tool's settings may have such a key too.
  return !version.empty() && is_digit(version.front()) && tree.find("type") == nullptr &&
         (tree["info"].is_object() || tree["paths"].is_object() || tree["components"].is_object() ||
          tree["definitions"].is_object());
}

Schema decode(const Source& source, DecodeContext& context) {
  RepeatedKeys repeated;
  Value root = parse_json_or_yaml(source, &repeated);
  const Value& version = version_of(root);
  if (version.text().empty())
    throw InputError(root.where, "The document has no key 'openapi' or 'swagger', so it is no OpenAPI description.");
  if (!version.text().starts_with(root.find("openapi") != nullptr ? "3" : "2"))
    throw InputError(version.where,
                     fmt::format("OpenAPI {} is not known. Versions 2.0 to 3.2 are read.", version.text()));
  Schema schema;
  Decoder(root, context, schema).run();
  note_repeated_keys(repeated, schema);
  keep_document(std::move(root), schema);
  return schema;
}

}  // namespace coremodels::openapi
