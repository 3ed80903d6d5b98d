#include "formats/common/api/wire.hpp"

#include <set>

#include "core/text/strings.hpp"

namespace coremodels::api {
namespace {

std::string spelled(const std::string& style, bool explodes) {
  if (style == "deepObject") return style;
  if (explodes && style.ends_with("Delimited")) return "form, exploded";
  return explodes ? style + ", exploded" : style;
}

}  // namespace

std::string without_variables(const std::string& path, std::vector<std::string>* names) {
  std::string plain;
  for (std::size_t at = 0; at < path.size(); ++at) {
    plain += path[at];
    if (path[at] != '{') continue;
    const std::size_t end = std::min(path.find('}', at), path.size());
    if (names != nullptr) names->push_back(path.substr(at + 1, end - at - 1));
    at = end - 1;
  }
  return plain;
}

std::string plain_media_type(const std::string& media_type) {
  std::vector<std::string> parts = split(replace_all(lower_case(media_type), " ", ""), ';');
  std::erase_if(parts, [](const std::string& part) { return part.empty() || part.starts_with("charset="); });
  return join(parts, ";");
}

bool covers_media_type(const std::string& range, const std::string& media_type) {
  const std::string wide = plain_media_type(range);
  const std::string narrow = plain_media_type(media_type);
  const std::size_t star = wide.find('*');
  return star != std::string::npos && narrow.starts_with(wide.substr(0, star)) &&
         narrow.ends_with(wide.substr(wide.rfind('*') + 1));
}

std::string style_of(const Schema& schema, const Parameter& parameter, bool is_scalar) {
  if (!parameter.media_type.empty()) return plain_media_type(parameter.media_type);
  if (is_scalar) return is_one_of(parameter.style, {"label", "matrix"}) ? parameter.style : "plain";
  const bool is_list = schema.resolved(parameter.shape).is(Shape::Kind::List);
  return spelled(parameter.style, parameter.explodes && !(is_list && parameter.style == "simple"));
}

std::set<std::string> composite_fields(const Schema& schema, const Shape& form) {
  std::set<std::string> names;
  std::set<TypeId> seen;
  std::vector<const Shape*> waiting{&form};
  const auto add_parts = [&](const Facts& facts) {
    for (const Fact& fact : facts) {
      for (const Shape& part : fact.shapes) {
        if (fact.feature == Feature::AllOf) waiting.push_back(&part);
      }
    }
  };
  while (!waiting.empty()) {
    const Shape& shape = *waiting.back();
    waiting.pop_back();
    add_parts(shape.facts);
    if (!shape.is(Shape::Kind::Reference) || !seen.insert(shape.target).second) continue;
    const Type& type = schema.types[shape.target];
    add_parts(type.facts);
    waiting.push_back(&type.aliased);
    for (const Element& field : type.elements) {
      if (!schema.is_plain(schema.resolved(field.shape))) names.insert(field.name);
    }
  }
  return names;
}

Value media_types_of_fields(const Value& encoding) {
  Value types;
  for (const Member& field : encoding.members()) {
    if (field.value["contentType"].is_string())
      types.add(field.key, plain_media_type(field.value["contentType"].text()));
  }
  return types;
}

Value styles_of_fields(const Value& encoding, const std::set<std::string>& fields) {
  Value styles;
  for (const Member& field : encoding.members()) {
    const std::string style = field.value["style"].is_string() ? field.value["style"].text() : "form";
    const Value& explodes = field.value["explode"];
    const std::string text = spelled(style, explodes.is_boolean() ? explodes.is_true() : style == "form");
    if (text != "form, exploded" && fields.contains(field.key)) styles.add(field.key, text);
  }
  return styles;
}

Value urls_of(const Value& servers) {
  std::set<std::string> urls;
  for (const Value& server : servers.items()) {
    std::string url = server["url"].text();
    for (const Member& variable : server["variables"].members())
      url = replace_all(url, "{" + variable.key + "}", variable.value["default"].text());
    if (url.ends_with('/')) url.pop_back();
    if (!url.empty()) urls.insert(std::move(url));
  }
  return Value::strings({urls.begin(), urls.end()});
}

}  // namespace coremodels::api
