#include "formats/openapi/parts.hpp"

#include <algorithm>
#include <map>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/common/api/description.hpp"

namespace coremodels::openapi {
namespace {

using Kind = Value::Kind;

// Version 2 has them on the parameter itself.
bool is_of_the_schema(const std::string& key) {
  return key == "x-nullable" || (jsonschema::find_keyword(key) != nullptr &&
                                 !is_one_of(key, {"required", "description", "deprecated", "examples"}));
}

Value schema_in(const Value& parameter, bool with_description) {
  Value schema = Value::object();
  schema.where = parameter.where;
  for (const Member& member : parameter.members()) {
    if (is_of_the_schema(member.key) || (with_description && member.key == "description"))
      schema.edit_members().push_back(member);
  }
  return schema;
}

void read_collection_format(const std::string& format, api::Parameter& parameter) {
  parameter.explodes = format == "multi" || !parameter.shape.is(Shape::Kind::List);
  parameter.style = format == "ssv"     ? "spaceDelimited"
                    : format == "pipes" ? "pipeDelimited"
                    : format == "tsv"   ? "tabDelimited"
                                        : usual_style(parameter.place);
  parameter.explodes &= parameter.style == "form";
}

std::vector<api::Content> in_each(const Value& media_types, const Shape& shape, Span where, const char* usual) {
  std::vector<api::Content> contents;
  for (const std::string& media_type :
       media_types.items().empty() ? std::vector<std::string>{usual} : media_types.texts())
    contents.push_back({{where}, media_type, shape});
  return contents;
}

}  // namespace

std::string usual_style(const std::string& place) { return is_one_of(place, {"query", "cookie"}) ? "form" : "simple"; }

api::Parameter PartReader::read_parameter(const Value& node, std::string own_name, std::string place,
                                          const std::string& name) {
  api::Parameter parameter{{node.where, api::rest_of(node, {"name", "in", "required", "style", "explode", "schema",
                                                            "content", "collectionFormat"})},
                           std::move(own_name),
                           std::move(place)};
  parameter.is_required = node["required"].is_true() || parameter.place == "path";
  const std::string type_name = nested_type_name(name, parameter.name);
  if (!node["content"].members().empty()) {
    const Member& only = node["content"].members().front();
    parameter.media_type = only.key;
    parameter.shape = schemas_.read(only.value["schema"], type_name);
    return parameter;
  }
  const bool is_its_own_schema = node.find("schema") == nullptr;
  parameter.shape =
      schemas_.read(is_its_own_schema ? schemas_.keep(schema_in(node, false)) : node["schema"], type_name);
  if (is_its_own_schema)
    std::erase_if(parameter.rest.edit_members(), [](const Member& member) { return is_of_the_schema(member.key); });
  if (is_version_2_) {
    read_collection_format(node["collectionFormat"].text(), parameter);
  } else {
    parameter.style = node["style"].is_string() ? node["style"].text() : usual_style(parameter.place);
    parameter.explodes =
        node["explode"].is_boolean() ? node["explode"].is_true() : is_one_of(parameter.style, {"form", "cookie"});
  }
  return parameter;
}

std::vector<api::Content> PartReader::read_contents(const Value& content, const std::string& name) {
  api::require(content, Kind::Object, "'content'");
  std::vector<api::Content> contents;
  std::map<std::string, Shape> alike;  // one schema is often spelled out for each media type
  for (const Member& entry : content.members()) {
    const Value* media = schemas_.resolve(entry.value);
    if (media == nullptr) continue;
    const bool is_of_items = media->find("schema") == nullptr && media->find("itemSchema") != nullptr;
    const char* key = is_of_items ? "itemSchema" : "schema";
    const Value& schema = (*media)[key];
    const auto [shape, is_new] = alike.try_emplace(content.members().size() > 1 ? compact_json(schema) : "");
    if (is_new) shape->second = schemas_.read_body(schema, name);
    contents.push_back({{entry.where, api::rest_of(*media, {key})}, entry.key, shape->second, is_of_items});
  }
  return contents;
}

void PartReader::read_form(const std::vector<const Value*>& fields, const Value& consumes, const std::string& name,
                           api::Operation& operation) {
  Value form = Value::object({{"type", "object"}, {"properties", Value::object()}, {"required", Value::array()}});
  operation.body.where = form.where = fields.front()->where;
  Value encoding = Value::object();
  bool has_file = false;
  for (const Value* node : fields) {
    const Value& field = *node;
    form.slot("properties").edit_members().push_back({field["name"].text(), schema_in(field, true), field.where});
    if (field["required"].is_true()) form.slot("required").push(field["name"].text());
    has_file |= field["type"].is_text("file");
    if (!field["type"].is_text("array") || field["collectionFormat"].is_text("multi")) continue;
    api::Parameter list{.place = "query", .shape = Shape::list({}, {})};
    read_collection_format(field["collectionFormat"].text(), list);
    encoding.add(field["name"].text(), Value::object({{"style", list.style}, {"explode", false}}));
  }
  operation.needs_body = !form["required"].items().empty();
  Value media_types = Value::array();
  for (const std::string& media_type : consumes.texts()) {
    if (media_type.starts_with("multipart/") || media_type.find("urlencoded") != std::string::npos)
      media_types.push(media_type);
  }
  operation.contents =
      in_each(media_types, schemas_.read_body(schemas_.keep(std::move(form)), name), operation.body.where,
              has_file ? "multipart/form-data" : "application/x-www-form-urlencoded");
  for (api::Content& content : operation.contents) {
    if (!encoding.members().empty()) content.rest.add("encoding", encoding);
  }
}

void PartReader::read_request(const std::vector<const Value*>& parameters, const Value& body, const Value& consumes,
                              const std::string& name, api::Operation& operation) {
  const std::string body_name = name + "Request";
  std::vector<const Value*> form;
  for (const Value* node : parameters) {
    const Value& parameter = *node;
    const std::string& place = parameter["in"].text();
    if (place == "formData") {
      form.push_back(node);
    } else if (place == "body") {
      operation.body = {parameter.where, api::rest_of(parameter, {"name", "in", "required", "schema"})};
      operation.needs_body = parameter["required"].is_true();
      operation.contents =
          in_each(consumes, schemas_.read_body(parameter["schema"], body_name), parameter.where, "application/json");
    } else {
      operation.parameters.push_back(read_parameter(parameter, parameter["name"].text(), place, name));
    }
  }
  if (!form.empty() && operation.contents.empty()) read_form(form, consumes, body_name, operation);
  api::require(body, Kind::Object, "'requestBody'");
  if (const Value* found = body.is_null() ? nullptr : schemas_.resolve(body)) {
    operation.body = {found->where, api::rest_of(*found, {"required", "content"})};
    operation.needs_body = (*found)["required"].is_true();
    operation.contents = read_contents((*found)["content"], body_name);
  }
}

api::Response PartReader::read_response(const Value& node, const Value& produces, const std::string& name) {
  if (!node.is_string()) api::require(node, Kind::Object, "A response");  // which some write for its description
  api::Response response{{node.where, api::rest_of(node, {"headers", "content", "schema"})}};
  api::require(node["headers"], Kind::Object, "'headers'");
  for (const Member& header : node["headers"].members()) {
    if (const Value* found = schemas_.resolve(header.value))
      response.headers.push_back(read_parameter(*found, header.key, "header", name));
  }
  response.contents = node["schema"].is_null()
                          ? read_contents(node["content"], name)
                          : in_each(produces, schemas_.read_body(node["schema"], name), node.where, "application/json");
  return response;
}

}  // namespace coremodels::openapi
