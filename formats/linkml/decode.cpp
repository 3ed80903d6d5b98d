#include <fmt/core.h>

#include "core/model/walk.hpp"
#include "core/text/suggestions.hpp"
#include "formats/common/repeated_keys.hpp"
#include "formats/linkml/builtins.hpp"
#include "formats/linkml/layout.hpp"
#include "formats/linkml/linkml.hpp"
#include "formats/linkml/metadata.hpp"
#include "formats/linkml/reader.hpp"

namespace coremodels::linkml {

bool recognises(const Source& /*source*/, const Value& tree) {
  for (const char* foreign : {"$schema", "apiVersion", "semantic_model", "@context", "type", "properties"}) {
    if (tree.find(foreign) != nullptr) return false;
  }
  for (const char* section : {"classes", "slots", "enums", "prefixes"}) {
    if (tree[section].is_object()) return true;
  }
  return tree["name"].is_string() && semantic::is_absolute_iri(tree["id"].text());
}

Schema decode(const Source& source, DecodeContext& context) {
  const Document document(source, context);
  return Reader(document).read(source);
}

Reader::Reader(const Document& document)
    : document_(document),
      classes_(document),
      first_enum_(document.classes.size()),
      first_type_(first_enum_ + document.enums.size()),
      default_range_(document.main().tree["default_range"]),
      slot_spellings_(document.slots.size()),
      slot_is_used_(document.slots.size()),
      is_range_(document.classes.size()) {
  if (default_range_.text().empty()) default_range_ = "string";
  for (std::size_t at = 0; at < document.types.size(); ++at) {
    parent_types_.insert(document.types[at].body()["typeof"].text());
  }
}

Schema Reader::read(const Source& source) {
  declare(document_.classes, Type::Kind::Record);
  declare(document_.enums, Type::Kind::Taxonomy);
  declare(document_.types, Type::Kind::Alias);
  // What stands for a shape is no type of the model, unless something refers to it.
  for (TypeId id = 0; id < first_enum_; ++id) schema_.types[id].anonymous = is_any_class(id) || is_entry_class(id);
  for (std::size_t at = 0; at < document_.types.size(); ++at) read_type(at);
  refuse_circular_types();
  for (std::size_t at = 0; at < document_.enums.size(); ++at) read_enum(at);
  for (TypeId id = 0; id < first_enum_; ++id) read_class(id);
  read_unused_slots();
  draw_in_imports();
  read_header(source);
  prune(schema_);
  schema_.facts.emplace_back(Feature::Spelling, fingerprint(schema_), Span{}, std::string(kFingerprint));
  return std::move(schema_);
}

void Reader::declare(const Section& section, Type::Kind kind) {
  for (std::size_t at = 0; at < section.size(); ++at) {
    Type type;
    type.kind = kind;
    type.path = type.name = section[at].name();
    type.where = section[at].member->where;
    type.imported = section[at].file->is_imported;
    schema_.add(std::move(type));
  }
}

void Reader::read_header(const Source& source) {
  const Value& tree = document_.main().tree;
  schema_.name = tree["name"].text().empty() ? stem_of(source.name()) : tree["name"].text();
  Keys keys(tree);
  keys.skip(
      {"prefixes", "default_prefix", "default_range", "default_curi_maps", "emit_prefixes", "imports", "settings"});
  for (const char* section : {"classes", "slots", "enums", "types"}) keys.mark_as_modelled(keys.take(section));
  if (const Member* version = keys.peek("version"); version != nullptr && !version->value.text().empty()) {
    schema_.facts.emplace_back(Feature::Version, version->value.text(), keys.take("version")->where);
  }
  append(schema_.facts, read_metadata(keys, document_, {"id"}));
  if (const std::string& space = document_.main().space; space != as_namespace(tree["id"].text())) {
    schema_.facts.emplace_back(Feature::NativeNote, space, tree["default_prefix"].where, std::string(kDefaultSpace));
  }
  append(schema_.facts, document_.missing_imports);
  append(schema_.facts, document_.unread);
  note_repeated_keys(document_.repeated, schema_);

  Value spelling = keys.spelling_of(tree);
  const auto spell = [&](std::string_view key, Value definitions) {
    if (Value* section = spelling.find(key)) *section = std::move(definitions);
  };
  spell("classes", spell_section("classes", document_.classes, 0));
  spell("enums", spell_section("enums", document_.enums, first_enum_));
  spell("types", spell_section("types", document_.types, first_type_));
  Value slots = Value::object();
  for (std::size_t at = 0; at < tree["slots"].members().size(); ++at) {
    slots.add(document_.slots[at].name(), slot_spellings_[at].value_or(document_.slots[at].body()));
  }
  spell("slots", std::move(slots));
  schema_.facts.emplace_back(Feature::Spelling, std::move(spelling), tree.where, std::string(kBody));

  Value prefixes = Value::object();
  for (const semantic::Binding& binding : document_.prefixes.bindings()) prefixes.add(binding.prefix, binding.space);
  schema_.facts.emplace_back(Feature::Spelling, std::move(prefixes), tree.where, std::string(kPrefixes));
}

// The names in order, with the body of each definition that is no type of the model.
Value Reader::spell_section(std::string_view key, const Section& section, TypeId first) const {
  Value names = Value::object();
  const std::size_t count = document_.main().tree[key].members().size();
  for (std::size_t at = 0; at < count; ++at) {
    names.add(section[at].name(), schema_.types[first + at].anonymous ? section[at].body() : Value());
  }
  return names;
}

// They are the fields of a record of our own, so that a target either writes or reports each of them.
void Reader::read_unused_slots() {
  std::optional<TypeId> id;
  for (std::size_t at = 0; at < document_.slots.size(); ++at) {
    if (slot_is_used_[at] || document_.slots[at].file->is_imported) continue;
    const InducedSlot slot = classes_.alone(at);
    if (!id) {
      Type holder;
      holder.name = "UnusedSlots";
      holder.path = "slots";
      holder.where = slot.where;
      holder.anonymous = true;
      id = schema_.add(std::move(holder));
      schema_.facts.emplace_back(Feature::Spelling, std::vector{Shape::reference(*id, slot.where)}, slot.where);
    }
    read_element(slot, schema_.types[*id]);
  }
  if (id) part_equal_names(schema_.types[*id]);
}

// A slot takes the heirs of its range too, and a file with no class of its own is there to gather its imports.
void Reader::draw_in_imports() {
  const bool only_gathers = document_.main().tree["classes"].members().empty();
  for (TypeId id = 0; id < first_type_; ++id) {
    Type& type = schema_.types[id];
    if (!type.imported || type.anonymous) continue;
    bool is_wanted = only_gathers;
    if (id < first_enum_) {
      for (const TypeId ancestor : classes_.hierarchy().ancestry_of(id, type.where)) {
        is_wanted |= ancestor != id && is_range_[ancestor];
      }
    }
    type.imported = !is_wanted;
  }
}

Fact Reader::unresolved(const Value& name, std::string_view noun, const std::vector<const Section*>& sections) {
  constexpr std::size_t kMostSuggestions = 20;  // each looks at every name
  std::vector<std::string> known;
  if (document_.missing_imports.empty() && suggestions_++ < kMostSuggestions) {
    for (const Section* section : sections) {
      for (std::string& other : section->names()) known.push_back(std::move(other));
    }
  }
  Fact fact(Feature::Unresolved, name, name.where);
  fact.explanation = fmt::format("The {} '{}' is not defined in the files that were read.{}", noun, name.text(),
                                 did_you_mean(name.text(), known));
  return fact;
}

}  // namespace coremodels::linkml
