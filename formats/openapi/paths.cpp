#include "formats/openapi/paths.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/common/api/description.hpp"
#include "formats/openapi/parts.hpp"

namespace coremodels::openapi {
namespace {

using api::Operation;

constexpr const char* kMutualTls = "mutualTLS";  // which came with 3.1

Value scheme_of_version_2(const std::string& name, const Value& defined) {
  const api::Credential credential = api::credential_of(name, &defined, {});
  Value scheme = api::rest_of(defined, {"type", "flow", "authorizationUrl", "tokenUrl", "scopes"});
  scheme.add("type", credential.type);
  if (credential.type == "http") scheme.slot("scheme") = credential.name;
  for (const auto& [flow, url] : credential.flows) {
    Value& written = scheme.slot("flows").slot(flow) =
        Value::object({{"scopes", defined["scopes"].is_object() ? defined["scopes"] : Value::object()}});
    if (is_one_of(flow, {"implicit", "authorizationCode"}))
      written.add("authorizationUrl", defined["authorizationUrl"].text());
    if (flow != "implicit") written.add("tokenUrl", url);
  }
  return scheme;
}

bool fits_3_0(const Value& info) {
  return info.find("summary") == nullptr && info["license"].find("identifier") == nullptr;
}

class PathWriter {
 public:
  PathWriter(const Schema& schema, bool is_3_0, const std::function<Value(const Shape&)>& write, Tally& tally)
      : is_3_0_(is_3_0), write_(write), tally_(tally) {
    for (const Fact& fact : schema.facts) {
      if (Operation::is(fact)) by_caller_[Operation::from(fact).caller].push_back(&fact);
    }
  }

  void run(Value& document) {
    std::map<std::pair<bool, std::string>, std::size_t> places;
    for (const Fact* fact : by_caller_[""]) {
      const Operation operation = Operation::from(*fact);
      if (!has_method(operation)) continue;
      std::vector<Member>& items = document.slot(!operation.is_outbound ? "paths"
                                                 : is_3_0_              ? "x-webhooks"
                                                                        : "webhooks")
                                       .edit_members();
      const auto [place, is_new] = places.try_emplace({operation.is_outbound, operation.path}, items.size());
      if (is_new) items.push_back({operation.path, Value::object()});
      if (!operation.is_outbound && usual_servers_.empty()) usual_servers_ = compact_json(servers_ = operation.servers);
      items[place->second].value.add(lower_case(operation.method), write_operation(*fact, operation));
    }
    if (!servers_.items().empty()) document.add("servers", servers_);
  }

 private:
  static bool has_method(const Operation& operation) {
    return is_one_of(operation.method, {"GET", "PUT", "POST", "DELETE", "OPTIONS", "HEAD", "PATCH", "TRACE"});
  }

  // With those of its other keys that the version has a place for.
  Value start(const api::Part& part, std::initializer_list<std::string_view> known) {
    Value object = Value::object();
    for (const Member& member : part.rest.members()) {
      member.key.starts_with("x-") || is_one_of(member.key, known) ? object.add(member.key, member.value)
                                                                   : lost_.push_back(member.key);
    }
    return object;
  }

  Value write_parameter(const api::Parameter& parameter, Value object) {
    Value rest =
        start(parameter, {"description", "deprecated", "example", "examples", "allowEmptyValue", "allowReserved"});
    for (Member& member : rest.edit_members()) object.add(member.key, std::move(member.value));
    if (parameter.is_required) object.add("required", true);
    if (!parameter.media_type.empty()) {
      object.slot("content").slot(parameter.media_type).add("schema", write_(parameter.shape));
      return object;
    }
    const bool is_known =
        parameter.style == usual_style(parameter.place) ||
        (parameter.place == "query" && is_one_of(parameter.style, {"spaceDelimited", "pipeDelimited", "deepObject"})) ||
        (parameter.place == "path" && is_one_of(parameter.style, {"label", "matrix"}));
    if (!is_known) lost_.emplace_back("style");
    if (is_known && parameter.style != usual_style(parameter.place)) object.add("style", parameter.style);
    if (parameter.explodes != (parameter.style == "form")) object.add("explode", parameter.explodes);
    object.add("schema", write_(parameter.shape));
    return object;
  }

  Value write_contents(const std::vector<api::Content>& contents) {
    Value all = Value::object();
    for (const api::Content& content : contents) {
      Value& media = all.slot(content.media_type) = start(content, {"example", "examples", "encoding"});
      if (content.is_of_items) lost_.emplace_back("itemSchema");
      Value schema = content.is_of_items ? Value() : write_(content.shape);
      if (!schema.members().empty()) media.add("schema", std::move(schema));
    }
    return all;
  }

  Value write_response(const api::Response& response) {
    Value object = start(response, {"description", "links"});
    if (!object["description"].is_string()) object.slot("description") = "";
    for (const api::Parameter& header : response.headers)
      object.slot("headers").add(header.name, write_parameter(header, Value::object()));
    if (!response.contents.empty()) object.add("content", write_contents(response.contents));
    return object;
  }

  Value write_security(const api::Security& security) {
    Value alternatives = Value::array();
    for (const std::vector<api::Credential>& together : security.alternatives) {
      Value requirement = Value::object();
      for (const api::Credential& credential : together) {
        is_3_0_&& credential.type == kMutualTls ? lost_.push_back(credential.type)
                                                : requirement.add(credential.scheme, Value::strings(credential.scopes));
      }
      alternatives.push(std::move(requirement));
    }
    return alternatives;
  }

  Value write_operation(const Fact& fact, const Operation& operation) {
    Value object = start(operation, {"tags", "summary", "description", "externalDocs"});
    if (!operation.id.empty()) object.add("operationId", operation.id);
    if (operation.is_deprecated) object.add("deprecated", true);
    for (const api::Parameter& parameter : operation.parameters) {
      if (parameter.place == "querystring") lost_.push_back(parameter.name);
      if (parameter.place != "querystring")
        object.slot("parameters")
            .push(write_parameter(parameter, Value::object({{"name", parameter.name}, {"in", parameter.place}})));
    }
    if (!operation.contents.empty()) {
      Value body = start(operation.body, {"description"});
      if (operation.needs_body) body.add("required", true);
      body.add("content", write_contents(operation.contents));
      object.add("requestBody", std::move(body));
    }
    for (const api::Response& response : operation.responses)
      object.slot("responses").add(response.status, write_response(response));
    if (is_3_0_ && operation.responses.empty()) object.slot("responses").add("default", write_response({}));
    if (!operation.security.alternatives.empty()) object.add("security", write_security(operation.security));
    if (!operation.servers.items().empty() && compact_json(operation.servers) != usual_servers_)
      object.add("servers", operation.servers);
    tally_.keep_all(fact);
    if (!lost_.empty())
      tally_.note(fact, Cause::AnnotationDropped,
                  fmt::format("This version of OpenAPI has no place for: {}.", join(std::exchange(lost_, {}), ", ")));
    for (const Fact* inner : by_caller_[fact.key]) {
      const Operation callback = Operation::from(*inner);
      if (has_method(callback))
        object.slot("callbacks")
            .slot(callback.callback)
            .slot(callback.path)
            .add(lower_case(callback.method), write_operation(*inner, callback));
    }
    return object;
  }

  bool is_3_0_;
  const std::function<Value(const Shape&)>& write_;
  Tally& tally_;
  std::map<std::string, std::vector<const Fact*>> by_caller_;
  Value servers_;  // the first operation's, which become the document's
  std::string usual_servers_;
  std::vector<std::string> lost_;  // of the operation in hand
};

}  // namespace

void write_operations(const Schema& schema, bool is_3_0, const std::function<Value(const Shape&)>& write,
                      Value& document, Tally& tally) {
  PathWriter(schema, is_3_0, write, tally).run(document);
  for (const Fact& fact : schema.facts) {
    if (fact.feature != Feature::NativeNote) continue;
    const std::string component =
        fact.key.starts_with(api::kComponents) ? fact.key.substr(api::kComponents.size()) : "";
    if (fact.key == "securityDefinitions") {
      for (const Member& scheme : fact.value.members())
        document.slot("components")
            .slot("securitySchemes")
            .add(scheme.key, scheme_of_version_2(scheme.key, scheme.value));
    } else if (is_one_of(component, {"securitySchemes", "examples", "links"}) || component.starts_with("x-")) {
      Value& written = document.slot("components").slot(component) = fact.value;
      const auto is_beyond = [](const Member& scheme) { return scheme.value["type"].is_text(kMutualTls); };
      if (is_3_0 && written.is_object() && std::erase_if(written.edit_members(), is_beyond) > 0) continue;
    } else if (is_one_of(fact.key, {"tags", "externalDocs"}) || fact.key.starts_with("x-")) {
      document.slot(fact.key) = fact.value;
    } else if (fact.key == "info" && (!is_3_0 || fits_3_0(fact.value))) {
      for (const Member& member : fact.value.members()) document.slot("info").slot(member.key) = member.value;
    } else {
      continue;
    }
    tally.keep(fact);
  }
}

}  // namespace coremodels::openapi
