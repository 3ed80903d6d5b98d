#include "formats/odm/schema_blocks.hpp"

#include <fmt/core.h>

#include <unordered_set>

#include "core/model/walk.hpp"
#include "core/text/error.hpp"
#include "core/text/yaml.hpp"
#include "formats/common/repeated_keys.hpp"
#include "formats/jsonschema/reader.hpp"

namespace coremodels::odm {
namespace {

using Names = std::unordered_set<std::string>;

void move_into(const Block& block, Span& where) { where = {block.where.source, block.where.offset + where.offset}; }

void move_into(const Block& block, Value& value) {
  move_into(block, value.where);
  if (value.is_array()) {
    for (Value& item : value.edit_items()) move_into(block, item);
  } else if (value.is_object()) {
    for (Member& member : value.edit_members()) {
      move_into(block, member.where);
      move_into(block, member.value);
    }
  }
}

// Located in the document, as is an error.
Value parse_block(const Block& block, Schema& schema) {
  const Source alone(block.where.source->name(), block.text);
  try {
    RepeatedKeys repeated;
    Value tree = parse_yaml(alone, &repeated);
    move_into(block, tree);
    for (Member& member : repeated) {
      move_into(block, member.where);
      move_into(block, member.value);
    }
    note_repeated_keys(repeated, schema);
    return tree;
  } catch (InputError& error) {
    error.position.line += block.where.position().line - 1;
    throw;
  }
}

std::vector<Member> definitions_in(const Value& tree, const std::string& entity) {
  if (tree["type"].is_string()) return {{entity, tree, tree.where}};
  const Value& components = tree["components"].is_object() ? tree["components"] : tree;
  return components["schemas"].is_object() ? components["schemas"].members() : tree.members();
}

// The blocks are no OpenAPI document, so `#/components/schemas/X` is the X of any of them, or of another entity.
void redirect_references(Value& value, const Names& defined) {
  constexpr std::string_view kComponents = "#/components/schemas/";
  if (value.is_array()) {
    for (Value& item : value.edit_items()) redirect_references(item, defined);
  }
  if (!value.is_object()) return;
  for (Member& member : value.edit_members()) {
    redirect_references(member.value, defined);
    if (member.key != "$ref" || !member.value.text().starts_with(kComponents)) continue;
    const std::string path = member.value.text().substr(kComponents.size());
    const Span where = member.value.where;
    member.value = defined.contains(path.substr(0, path.find('/'))) ? "#/$defs/" + path : path;
    member.value.where = where;
  }
}

// OpenAPI's own keywords are unknown ones to JSON Schema. Returns whether one of them allows null.
bool adapt(Facts& facts) {
  bool is_nullable = false;
  std::erase_if(facts, [&](Fact& fact) {
    const bool is_note = fact.feature == Feature::NativeNote;
    if (is_note && fact.key == "example") fact = Fact(Feature::Examples, Value::array({fact.value}), fact.where);
    if (fact.feature == Feature::Unresolved) {
      fact.explanation =
          fmt::format("'{}' is not defined in this document, so any value stands in.", fact.value.text());
    }
    const bool says_null = is_note && fact.key == "nullable" && fact.value.is_boolean();
    is_nullable |= says_null && fact.value.is_true();
    return says_null || fact.feature == Feature::Spelling;
  });
  return is_nullable;
}

}  // namespace

void read_schema_blocks(const std::vector<const Block*>& blocks, Schema& schema) {
  Names defined;
  Value definitions = Value::object();
  for (const Block* block : blocks) {
    for (Member& member : definitions_in(parse_block(*block, schema), schema.name)) {
      if (member.value.is_object() && defined.insert(member.key).second) {
        definitions.edit_members().push_back(std::move(member));
      } else {
        schema.facts.emplace_back(Feature::Unread, Value(), member.where).explanation =
            fmt::format("'{}' is no schema, or is defined twice; it is not read.", member.key);
      }
    }
  }
  if (defined.empty()) return;
  redirect_references(definitions, defined);
  const Value document = Value::object({{"$defs", std::move(definitions)}});
  const TypeId holder = jsonschema::Reader(schema, document, nullptr).read_document({schema.name, schema.name});
  schema.types[holder].anonymous = true;
  schema.tells_absent_from_null = true;
  adapt(schema.facts);
  walk(schema, [](Shape& shape) { shape.nullable |= adapt(shape.facts); });
  walk(schema, [](Element& element) { element.shape.nullable |= adapt(element.facts); });
  for (Type& type : schema.types) type.aliased.nullable |= adapt(type.facts);
}

}  // namespace coremodels::odm
