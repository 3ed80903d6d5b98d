#include "formats/avro/protocol.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/json_comments.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "formats/avro/idl.hpp"

namespace coremodels::avro {
namespace {

std::string space_of(const Value& node, const char* key, const std::string& around) {
  const std::string& name = node[key].text();
  if (const std::size_t dot = name.rfind('.'); dot != std::string::npos) return name.substr(0, dot);
  return node["namespace"].is_string() ? node["namespace"].text() : around;
}

}  // namespace

bool is_protocol(const Value& document) {
  return document["protocol"].is_string() && document.find("type") == nullptr &&
         (document["types"].is_array() || document["messages"].is_object());
}

Protocol::Protocol(Value root, DecodeContext& context, RepeatedKeys& repeated)
    : name(root["protocol"].text().substr(root["protocol"].text().rfind('.') + 1)),
      space(space_of(root, "protocol", "")),
      context_(context),
      repeated_(repeated),
      opened_{root.where.source} {
  if (name.empty()) name = stem_of(root.where.source->name());
  add_file(files.emplace_back(std::move(root)));
}

void Protocol::add_file(const Value& file) {
  const std::string own_space = space_of(file, "protocol", "");
  const bool is_imported = &file != &files.front();
  for (const Value& import : file["imports"].items()) add_import(import);
  for (const Value& type : file["types"].items()) add_type(type, own_space, is_imported);
  if (files.front().find("protocol") == nullptr) return;  // a schema takes only the types of what it imports
  for (const Member& message : file["messages"].members())
    messages.push_back({&message.value, own_space, is_imported, message.key});
}

void Protocol::add_import(const Value& import) {
  const Value& path = import["file"];
  const DepthGuard guard(depth_, path.where);
  const Source* source = path.is_string() ? context_.open_import(path.text(), path.where.source) : nullptr;
  if (source == nullptr)
    throw InputError(path.where, fmt::format("The import \"{}\" was not found. Give its folder with -I.", path.text()));
  if (!opened_.insert(source).second) return;
  const Value& file = files.emplace_back(import["kind"].is_text("idl") ? parse_idl(*source)
                                                                       : parse_commented_json(*source, &repeated_));
  import["kind"].is_text("schema") ? add_type(file, "", true) : add_file(file);
}

void Protocol::add_type(const Value& node, const std::string& around, bool is_imported) {
  if (node.is_array()) {
    for (const Value& item : node.items()) add_type(item, around, is_imported);
    return;
  }
  types.push_back({&node, around, is_imported});
  find_definitions(node, around);
}

void Protocol::find_definitions(const Value& node, const std::string& around) {
  for (const Value& branch : node.items()) find_definitions(branch, around);
  const std::string& kind = node["type"].text();
  if (is_one_of(kind, {"record", "error", "enum", "fixed"})) definitions.push_back({&node, around});
  if (is_one_of(kind, {"array", "map"})) find_definitions(node[kind == "array" ? "items" : "values"], around);
  if (!is_one_of(kind, {"record", "error"})) return;
  for (const Value& field : node["fields"].items()) find_definitions(field["type"], space_of(node, "name", around));
}

}  // namespace coremodels::avro
