#include "formats/asyncapi/messages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/subjects.hpp"
#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/avro/avro.hpp"
#include "formats/common/api/evolution.hpp"
#include "formats/protobuf/protobuf.hpp"

namespace coremodels::asyncapi {
namespace {

bool mentions(const std::string& format, std::string_view word) {
  return lower_case(format).find(word) != std::string::npos;
}

bool is_json_schema(const std::string& format) {
  return format.empty() || mentions(format, "asyncapi") || mentions(format, "openapi") || mentions(format, "schema+");
}

bool is_multi_format(const Value& node) { return node["schemaFormat"].is_string() && node.find("schema") != nullptr; }

bool looks_like_avro(const Value& node) {
  return node["name"].is_string() && is_one_of(node["type"].text(), {"record", "enum", "fixed"});
}

// Text in a string has no place of its own in the file.
Schema decode_text(const Value& text, bool is_avro) {
  const Source source("payload", text.text());
  DecodeContext alone;
  try {
    Schema schema = is_avro ? avro::decode(source, alone) : protobuf::decode(source, alone);
    walk(schema, [&](auto& node) {
      node.where = text.where;
      if constexpr (requires { node.value; }) node.value.where = text.where;
    });
    return schema;
  } catch (const InputError& error) {
    throw InputError(text.where, fmt::format("In line {} of the schema: {}", error.position.line, error.what()));
  }
}

// The message that no other uses.
Shape adopt(Schema foreign, Schema& into) {
  const std::optional<TypeId> main = main_type(foreign);
  const Span where = main ? foreign.types[*main].where : Span{};
  const TypeId offset = into.types.size();
  forget_format(foreign);
  foreign.facts.clear();
  for (Type& type : foreign.types) type.facts.emplace_back(Feature::Spelling, Value(), type.where, api::kBinary);
  append_schema(std::move(foreign), into);
  return main ? Shape::reference(offset + *main, where) : Shape::any(where);
}

}  // namespace

void MessageReader::read_named_schemas(const Value& named) {
  std::vector<const Member*> plain;
  for (const Member& entry : named.members()) {
    const Value& target = entry.value["$ref"].is_string() ? entry.value["$ref"] : entry.value;
    const bool is_foreign = target.text().ends_with(".avsc") || target.text().ends_with(".proto") ||
                            looks_like_avro(target) || entry.value.is_string();
    if (!is_foreign && !is_multi_format(entry.value)) plain.push_back(&entry);
  }
  schemas_.add_named(plain);
  for (const Member& entry : named.members()) {
    if (is_multi_format(entry.value)) read_schema(entry.value, "", entry.key);
    if (looks_like_avro(entry.value)) read_foreign(entry.value, "avro");
  }
}

Shape MessageReader::read_foreign(const Value& node, const std::string& format) {
  const bool is_avro = mentions(format, "avro");
  const std::string& path = node["$ref"].text();
  const Source* file =
      path.empty() || path.find('#') != std::string::npos || !(path.ends_with(".avsc") || path.ends_with(".proto"))
          ? nullptr
          : context_.open_import(path, node.where.source);
  const Value* schema = file != nullptr ? nullptr : schemas_.resolve(node);
  if (file == nullptr && schema == nullptr) return Shape::any(node.where);
  if (schema != nullptr && schema != &node && (*schema)["schemaFormat"].is_string())
    return read_schema(*schema, "", "");
  const auto [entry, is_new] = foreign_.try_emplace(file != nullptr ? static_cast<const void*>(file) : schema);
  if (!is_new) return entry->second;
  if (file != nullptr)
    return entry->second = adopt(is_avro ? avro::decode(*file, context_) : protobuf::decode(*file, context_), schema_);
  if (is_avro && !trim(schema->text()).starts_with('{'))
    return entry->second = adopt(avro::decode_tree(*schema, context_), schema_);
  if (schema->is_string() && (is_avro || mentions(format, "protobuf")))
    return entry->second = adopt(decode_text(*schema, is_avro), schema_);
  entry->second = Shape::any(node.where);
  entry->second.facts.emplace_back(Feature::Unread, *schema, schema->where, "payload").explanation =
      fmt::format("A schema in {} is not read, so any value stands in.", format);
  return entry->second;
}

Shape MessageReader::read_schema(const Value& node, std::string format, const std::string& name) {
  const Value* schema = &node;
  // A file in another language is no JSON, and is not opened as such.
  const Value* target = is_json_schema(format) ? schemas_.peek(node) : &node;
  if (target != nullptr && is_multi_format(*target)) {
    format = (*target)["schemaFormat"].text();
    schema = target->find("schema");
  } else if (target != nullptr && format.empty() && looks_like_avro(*target)) {
    format = "avro";
  }
  return is_json_schema(format) || schema->is_null() ? schemas_.read_body(*schema, name)
                                                     : read_foreign(*schema, format);
}

// The one that wins comes first.
std::vector<const Value*> MessageReader::layers_of(const Value& holder) {
  std::vector<const Value*> layers;
  for (const Value& trait : holder["traits"].items()) {
    if (const Value* found = schemas_.resolve(trait)) layers.insert(layers.begin(), found);
  }
  layers.insert(root_["asyncapi"].text().starts_with('2') ? layers.end() : layers.begin(), &holder);
  return layers;
}

const Value& MessageReader::with_traits(const Value& holder, const char* key) {
  for (const Value* layer : layers_of(holder)) {
    if (const Value* value = layer->find(key)) return *value;
  }
  return holder[key];
}

// Traits are merged with their holder, so a message has the headers of each.
std::optional<Shape> MessageReader::read_headers(const Value& message, const std::string& name) {
  std::vector<Shape> parts;
  for (const Value* layer : layers_of(message)) {
    if (const Value* headers = layer->find("headers")) parts.push_back(read_schema(*headers, "", name + "Headers"));
  }
  if (parts.size() <= 1) return parts.empty() ? std::nullopt : std::optional(std::move(parts.front()));
  Shape all = Shape::any(message.where);
  all.facts.emplace_back(Feature::AllOf, std::move(parts), message.where);
  return all;
}

const api::Content& MessageReader::read(const Value& node, const std::string& name) {
  const auto [entry, is_new] = messages_.try_emplace(&node);
  api::Content& message = entry->second;
  if (!is_new) return message;
  message.where = node.where;
  message.message = with_traits(node, "name").is_string() ? with_traits(node, "name").text() : name;
  const std::string type_name = pascal_case(name.empty() ? message.message : name);
  const Value& media_type = with_traits(node, "contentType");
  message.media_type = (media_type.is_string() ? media_type : root_["defaultContentType"]).text();
  const std::string& format = with_traits(node, "schemaFormat").text();
  message.shape = read_schema(node["payload"], format, type_name.empty() ? "Payload" : type_name);
  message.headers = read_headers(node, type_name);
  message.rest = api::rest_of(node, {"name", "messageId", "contentType", "schemaFormat", "payload", "headers", "traits",
                                     "bindings", "correlationId"});
  if (const Value* correlation = schemas_.resolve(with_traits(node, "correlationId"));
      correlation != nullptr && correlation->is_object())
    message.rest.add("correlationId", (*correlation)["location"]);
  const Value* bindings = schemas_.resolve(with_traits(node, "bindings"));
  if (bindings == nullptr || !bindings->is_object()) return message;
  Value& kept = message.rest.slot("bindings") = *bindings;
  if (const Value* key = (*bindings)["kafka"].find("key")) {
    message.key = read_schema(*key, looks_like_avro(*key) ? "avro" : "", type_name + "Key");
    kept.slot("kafka").erase("key");
  }
  return message;
}

}  // namespace coremodels::asyncapi
