#include "connectors/live/endpoints.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "connectors/live/template.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::live {
namespace {

using jsonschema::Outline;
using Place = Parameter::Place;

constexpr std::size_t kLongestDescription = 300;

bool is_json_type(const std::string& media_type) {
  return lower_case(media_type).find("json") != std::string::npos || media_type == "*/*";
}

const api::Content* json_content(const std::vector<api::Content>& contents) {
  const auto* plain =
      find_where(contents, [](const api::Content& one) { return one.media_type == "application/json"; });
  return plain != nullptr ? plain
                          : find_where(contents, [](const api::Content& one) { return is_json_type(one.media_type); });
}

// By its method, its host or its credential.
bool is_steering_header(std::string_view name) {
  const std::string lower = lower_case(name);
  return lower.find("method") != std::string::npos || lower.starts_with("x-forwarded-") ||
         is_one_of(lower,
                   {"authorization", "proxy-authorization", "host", "cookie", "content-length", "transfer-encoding"});
}

// An object's is made of those of its members. A Jinja expression is no value.
Value default_of(const Outline& outline, int depth = 0) {
  constexpr int kDeepest = 3;
  const Value& own = outline.keyword("default");
  if (!own.is_null()) return own.text().find("{{") == std::string::npos ? own : Value();
  Value made;
  for (const std::string& key : depth < kDeepest ? outline.keys() : std::vector<std::string>()) {
    if (Value inner = default_of(outline.member(key), depth + 1); !inner.is_null()) made.add(key, std::move(inner));
  }
  return made;
}

class EndpointReader {
 public:
  EndpointReader(const api::Operation& operation, const Definition& definition, const WriteSchema& write)
      : operation_(operation), definition_(definition), write_(write) {}

  Endpoint run() && {
    const Value& keys = operation_.rest;
    const Value& real_path = keys["x-airbyte-path-override"]["path"];
    endpoint_.subject = operation_.subject();
    endpoint_.position = operation_.where.position();
    endpoint_.description =
        abbreviate(trim(keys[keys["summary"].text().empty() ? "description" : "summary"].text()), kLongestDescription);
    endpoint_.is_post = operation_.method == "POST";
    endpoint_.path = real_path.is_string() ? real_path.text() : operation_.path;
    endpoint_.servers = operation_.servers;
    endpoint_.records = keys["x-airbyte-record-extractor"].text();
    endpoint_.filter = keys["x-airbyte-record-filter"].text();
    endpoint_.meta = keys["x-airbyte-meta-extractor"];
    endpoint_.file_url = keys["x-airbyte-file-url"].text();
    for (const Value* owner : {&operation_.body.rest, &keys}) {
      const Value& kind = (*owner)["x-airbyte-body-type"];
      if (endpoint_.is_post && kind["type"].is_text("graphql")) endpoint_.graphql = kind;
    }
    for (const std::vector<api::Credential>& together : operation_.security.alternatives) {
      for (const api::Credential& need : together)
        endpoint_.scopes.insert(endpoint_.scopes.end(), need.scopes.begin(), need.scopes.end());
    }
    for (const api::Parameter& parameter : operation_.parameters) read_parameter(parameter);
    add_unlisted(endpoint_.path, "{", "}", Place::Path);
    add_unlisted(compact_json(endpoint_.graphql["variables"]), "{{", "}}", Place::Variable);
    if (endpoint_.is_post) read_body();
    read_reply();
    return std::move(endpoint_);
  }

 private:
  void add(Parameter parameter, std::string_view place_name) {
    parameter.alias = parameter.name;
    while (endpoint_.find_parameter(parameter.alias) != nullptr)
      parameter.alias = fmt::format("{}_{}", place_name, parameter.alias);
    endpoint_.parameters.push_back(std::move(parameter));
  }

  void read_parameter(const api::Parameter& given) {
    static const std::map<std::string, Place> places{
        {"path", Place::Path}, {"query", Place::Query}, {"header", Place::Header}, {"cookie", Place::Cookie}};
    const auto place = places.find(given.place);
    if (place == places.end()) return;
    Parameter parameter{given.name, "", place->second, write_(given.shape), given.is_required};
    if (!parameter.schema.is_object()) parameter.schema = Value::object();
    if (parameter.place == Place::Query && !endpoint_.graphql.is_null()) parameter.place = Place::Variable;
    if (given.rest["description"].is_string())
      parameter.schema.slot("description") = abbreviate(trim(given.rest["description"].text()), kLongestDescription);
    // A service fills in the default of an optional query parameter itself.
    if (parameter.is_required || parameter.place != Place::Query)
      parameter.usual = default_of(definition_.outline_of(parameter.schema));
    parameter.is_fixed = given.place == "header" ? is_steering_header(given.name) : overrides_method(given.name);
    parameter.style = given.media_type.empty() ? given.style : "json";
    parameter.explodes = given.explodes;
    add(std::move(parameter), given.place);
  }

  // Descriptions use names in templates that they do not declare.
  void add_unlisted(const std::string& text, std::string_view open, std::string_view close, Place place) {
    fill_in(text, open, close, [&](const std::string& name) {
      const auto fills_it = [&](const Parameter& one) {
        return one.name == name && (place != Place::Path || one.place == place);
      };
      const Value scalar = parse_stored_json(R"({"anyOf": [{"type": "string"}, {"type": "number"}]})");
      if (std::ranges::none_of(endpoint_.parameters, fills_it))
        add({name, "", place, scalar, place == Place::Path}, "path");
      return "";
    });
  }

  void read_body() {
    const api::Content* content = json_content(operation_.contents);
    if (content == nullptr && !operation_.contents.empty()) content = &operation_.contents.front();
    endpoint_.body_type = content == nullptr || content->media_type == "*/*" ? "application/json" : content->media_type;
    if (content == nullptr || !endpoint_.graphql.is_null()) return;
    const Value schema = write_(content->shape);
    const Outline body = definition_.outline_of(schema);
    const std::vector<std::string> fields = body.keys();
    if (fields.empty()) add({"body", "", Place::Body, body.schema(), false, default_of(body)}, "request");
    // Of alternatives, no one field is needed.
    const bool is_one_record = body.keyword("oneOf").is_null() && body.keyword("anyOf").is_null();
    for (const std::string& key : fields) {
      const Outline field = body.member(key);
      add({.name = key,
           .place = Place::Field,
           .schema = field.schema(),
           .is_required = is_one_record && body.needs(key),
           .usual = default_of(field),
           .is_fixed = overrides_method(key),
           .style = "form",
           .explodes = true},
          "body");
    }
  }

  void read_reply() {
    const api::Response* success = nullptr;
    bool redirects = false;
    for (const api::Response& response : operation_.responses) {
      redirects |= response.status.starts_with('3') && response.status != "304";
      if ((response.status.starts_with('2') || response.status == "default") &&
          (success == nullptr || response.status < success->status))
        success = &response;
    }
    endpoint_.is_file = success == nullptr && redirects;
    if (success == nullptr || success->contents.empty()) return;
    const api::Content* content = json_content(success->contents);
    if (content != nullptr && !content->is_of_items) endpoint_.reply = write_(content->shape);
    const Outline reply = definition_.outline_of(endpoint_.reply);
    endpoint_.is_file = content == nullptr || content->is_of_items || reply.has_type("file") ||
                        reply.keyword("format").is_text("binary") || !reply.keyword("contentMediaType").is_null();
    if (endpoint_.is_file || endpoint_.reply.members().empty()) endpoint_.reply = {};
    if (!endpoint_.is_file && content->media_type != "*/*") endpoint_.reply_type = content->media_type;
  }

  const api::Operation& operation_;
  const Definition& definition_;
  const WriteSchema& write_;
  Endpoint endpoint_;
};

}  // namespace

bool overrides_method(std::string_view key) {
  return is_one_of(lower_case(key), {"_method", "_httpmethod", "$httpmethod", "x-http-method-override"});
}

Endpoint endpoint_of(const api::Operation& operation, const Definition& definition, const WriteSchema& write) {
  return EndpointReader(operation, definition, write).run();
}

}  // namespace coremodels::live
