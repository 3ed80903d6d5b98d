#include "connectors/live/request.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "connectors/live/endpoints.hpp"
#include "connectors/live/template.hpp"
#include "core/model/naming.hpp"
#include "core/net/uri.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::live {
namespace {

// The items of a list, the keys and values of an object, or the one scalar.
std::vector<std::string> parts_of(const Value& value, const Parameter& parameter,
                                  std::string (*encode)(std::string_view)) {
  if (parameter.style == "json" || (!value.is_array() && !value.is_object()))
    return {encode(parameter.style == "json" ? compact_json(value) : wire_text(value))};
  std::vector<std::string> parts;
  for (const Value& item : value.items()) parts.push_back(encode(wire_text(item)));
  for (const Member& member : value.members())
    parts.push_back(encode(member.key) + (parameter.explodes ? "=" : ",") + encode(wire_text(member.value)));
  return parts;
}

void add_deep(const std::string& key, const Value& value, std::vector<std::string>& query) {
  for (const Member& member : value.members()) add_deep(fmt::format("{}[{}]", key, member.key), member.value, query);
  for (const Value& item : value.items()) add_deep(key + "[]", item, query);
  if (!value.is_array() && !value.is_object()) query.push_back(form_encoded({{key, wire_text(value)}}));
}

void add_to_query(const Parameter& parameter, const Value& value, std::vector<std::string>& query) {
  if (parameter.style == "deepObject") return add_deep(parameter.name, value, query);
  const std::vector<std::string> parts = parts_of(value, parameter, percent_encoded);
  const std::string start = percent_encoded(parameter.name) + "=";
  if (!parameter.explodes || parameter.style == "json") {
    const char* separator = parameter.style == "spaceDelimited"  ? "%20"
                            : parameter.style == "pipeDelimited" ? "%7C"
                            : parameter.style == "tabDelimited"  ? "%09"
                                                                 : ",";
    return query.push_back(start + join(parts, separator));
  }
  for (const Member& member : value.members()) {
    if (overrides_method(member.key))
      throw InputError(fmt::format("params.{} may not have the key '{}'.", parameter.alias, member.key));
  }
  for (const std::string& part : parts) query.push_back(value.is_object() ? part : start + part);
}

// Some servers decode a path before they resolve it, so an encoded `../` is refused too.
std::string path_part(const Parameter& parameter, const Value& value) {
  const std::string text = join(parts_of(value, parameter, percent_encoded), ",");
  const std::vector<std::string> steps = split(replace_all(percent_decoded(text), "\\", "/"), '/');
  const auto climbs = [](const std::string& step) { return is_one_of(step.substr(0, step.find(';')), {".", ".."}); };
  if (text.empty() || std::ranges::any_of(steps, climbs))
    throw InputError(fmt::format("params.{} is part of a path, so it cannot be empty, `.` or `..`.", parameter.alias));
  return (parameter.style == "label" ? "." : parameter.style == "matrix" ? ";" + parameter.name + "=" : "") + text;
}

// `a.b` is `a { b }`. Only names pass, so no caller adds to the query's syntax.
std::string selection_of(const Value& graphql, const Value& fields) {
  const Value& chosen = fields.items().empty() ? graphql["default_fields"] : fields;
  if (chosen.is_string()) return chosen.text();
  std::string selection;
  for (const std::string& field : chosen.texts()) {
    const std::vector<std::string> names = split(field, '.');
    if (names.empty() || !std::ranges::all_of(names, is_identifier))
      throw InputError("The fields of a GraphQL query are names, or names with dots between them.");
    selection += join(names, " { ") + " " + std::string(names.size() - 1, '}') + " ";
  }
  return selection;
}

// A variable that is one whole placeholder keeps the type of its value. One that lacks a value is left out.
Value variables_of(const Value& pattern, const Value& params) {
  if (pattern.is_object() || pattern.is_array()) {
    Value filled = pattern.is_array() ? Value::array() : Value::object();
    for (const Value& item : pattern.items()) filled.push(variables_of(item, params));
    for (const Member& member : pattern.members()) {
      if (Value value = variables_of(member.value, params); !value.is_null()) filled.add(member.key, std::move(value));
    }
    return filled;
  }
  std::vector<const Value*> used;
  const std::string rest = fill_in(pattern.text(), "{{", "}}", [&](const std::string& name) {
    used.push_back(&params[name]);
    return "";
  });
  if (used.empty()) return pattern;
  if (used.size() == 1 && rest.empty()) return *used.front();
  if (std::ranges::any_of(used, &Value::is_null)) return {};
  return fill_in(pattern.text(), "{{", "}}", [&](const std::string& name) { return wire_text(params[name]); });
}

Value graphql_body(const Value& graphql, const Value& params) {
  Value body = Value::object({{"query", fill_in(graphql["query"].text(), "{{", "}}", [&](const std::string& name) {
                                 return name == "fields" ? selection_of(graphql, params[name]) : "{{" + name + "}}";
                               })}});
  if (graphql["variables"].is_object()) body.add("variables", variables_of(graphql["variables"], params));
  if (graphql["operationName"].is_string()) body.add("operationName", graphql["operationName"]);
  return body;
}

std::string body_text(const Endpoint& endpoint, const Value& body) {
  if (endpoint.body_type.find("json") != std::string::npos) return compact_json(body);
  if (endpoint.body_type.find("urlencoded") == std::string::npos)
    throw InputError(
        fmt::format("{} takes {}, and only JSON and forms are sent.", endpoint.subject, endpoint.body_type));
  std::vector<std::string> fields;
  for (const Member& field : body.members()) add_deep(field.key, field.value, fields);
  return join(fields, "&");
}

// To follow `your-subdomain` would hand the credential to whoever has that name.
bool is_placeholder(const std::string& text) {
  const std::string lower = lower_case(text);
  return lower.empty() || lower.starts_with("your") || lower.starts_with("my-") ||
         lower.find_first_of("{<") != std::string::npos || lower.find("example") != std::string::npos;
}

}  // namespace

void Request::set_header(const std::string& name, const std::string& value) {
  if (std::ranges::any_of(name + value, is_control) || name.find(':') != std::string::npos)
    throw InputError(
        fmt::format("The header {} cannot hold a line break or another control character.", compact_json(name)));
  std::erase_if(headers, [&](const auto& header) { return lower_case(header.first) == lower_case(name); });
  headers.emplace_back(name, value);
}

std::string wire_text(const Value& value) { return value.is_string() ? value.text() : compact_json(value); }

std::string form_encoded(const Pairs& pairs) {
  return join(
      collect(pairs, [](const auto& pair) { return percent_encoded(pair.first) + "=" + percent_encoded(pair.second); }),
      "&");
}

Request compose(const Endpoint& endpoint, const std::string& base_url, const Value& params) {
  using enum Parameter::Place;
  Request request;
  request.set_header("Accept", !endpoint.reply_type.empty() ? endpoint.reply_type
                               : endpoint.is_file           ? "*/*"
                                                            : "application/json");
  if (endpoint.is_post) request.set_header("Content-Type", endpoint.body_type);
  std::vector<std::string> query;
  std::vector<std::string> cookies;
  Texts path_parts;
  Value body = Value::object();
  for (const Member& given : params.members()) {
    const Parameter unlisted{given.key, given.key, endpoint.is_post ? Field : Query};
    const Parameter* listed = endpoint.find_parameter(given.key);
    const Parameter& parameter = listed != nullptr ? *listed : unlisted;
    const auto as_it_is = [](std::string_view text) { return std::string(text); };
    switch (parameter.place) {
      case Path: path_parts[parameter.name] = path_part(parameter, given.value); break;
      case Query: add_to_query(parameter, given.value, query); break;
      case Header: request.set_header(parameter.name, join(parts_of(given.value, parameter, as_it_is), ",")); break;
      case Cookie: add_to_query(parameter, given.value, cookies); break;
      case Field: body.slot(parameter.name) = given.value; break;
      case Body: body = given.value; break;
      case Variable: break;
    }
  }
  const std::string path =
      fill_in(endpoint.path.substr(0, endpoint.path.find('#')), "{", "}", [&](const std::string& name) {
        if (!path_parts.contains(name)) throw InputError(fmt::format("{} needs params.{}.", endpoint.subject, name));
        return path_parts[name];
      });
  request.url = base_url.substr(0, base_url.find_last_not_of('/') + 1) + (path.starts_with('/') ? "" : "/") + path;
  if (!query.empty()) request.url += (path.find('?') == std::string::npos ? "?" : "&") + join(query, "&");
  if (!cookies.empty()) request.set_header("Cookie", join(cookies, "; "));
  if (endpoint.is_post)
    request.body = body_text(endpoint, endpoint.graphql.is_null() ? body : graphql_body(endpoint.graphql, params));
  return request;
}

std::string with_variables(const std::string& url, const Texts& variables, const Value& declared) {
  return fill_in(replace_all(replace_all(url, "{{", "{"), "}}", "}"), "{", "}", [&](const std::string& name) {
    if (const auto given = variables.find(name); given != variables.end()) return given->second;
    const std::string& usual = declared[name]["default"].text();
    if (!is_placeholder(usual)) return usual;
    throw InputError(fmt::format("The connector needs '{}' under `variables`, for the URL {}.", name, url));
  });
}

std::string server_url(const Value& servers, const Texts& variables) {
  const Value* server =
      find_where(servers.items(), [](const Value& one) { return !one["url"].text().starts_with("http:"); });
  if (server == nullptr && !servers.items().empty()) server = &servers.items().front();
  std::string url = server != nullptr ? with_variables((*server)["url"].text(), variables, (*server)["variables"]) : "";
  if (url.starts_with("//")) url = "https:" + url;
  if (url.find("://") == std::string::npos)
    throw InputError("The description names no server with a host, so the connector needs `base_url`.");
  return url;
}

}  // namespace coremodels::live
