// Turns relationships into foreign keys.
#include <unordered_map>

#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "formats/odcs/reading.hpp"
#include "formats/odcs/vocabulary.hpp"

namespace coremodels::odcs {
namespace {

// Properties of one object.
struct End {
  TypeId object = 0;
  Value names = Value::array();
};

class Directory {
 public:
  explicit Directory(const Schema& schema) : schema_(schema) {
    for (const char* key : {"", "id", "physicalName"}) {
      for (TypeId id = 0; id < schema.types.size(); ++id) {
        if (!schema.types[id].anonymous) enter(schema.types[id], key, id, objects_);
      }
    }
  }

  // None unless all of the references are to properties of one object of this contract.
  std::optional<End> resolve(const Value& references) {
    std::optional<End> end;
    for (const Value& reference : references.is_array() ? references.items() : std::vector{references}) {
      const std::vector<std::string> steps = steps_of(reference.text());
      const auto object = steps.size() == 2 ? objects_.find(steps[0]) : objects_.end();
      if (object == objects_.end() || (end && end->object != object->second)) return std::nullopt;
      const Index& properties = properties_of(object->second);
      const auto property = properties.find(steps[1]);
      if (property == properties.end()) return std::nullopt;
      if (!end) end = End{object->second};
      end->names.push(schema_.types[object->second].elements[property->second].name);
    }
    return end;
  }

 private:
  using Index = std::unordered_map<std::string, std::size_t>;

  // A reference should use the name or the id, by its form; files use either in both, and the physical name too.
  static void enter(const auto& node, std::string_view key, std::size_t position, Index& index) {
    if (key.empty()) {
      index.try_emplace(node.name, position);
    } else if (const Fact* other = find(node.facts, Feature::NativeNote, key)) {
      index.try_emplace(other->value.text(), position);
    }
  }

  // Of `object.property` or `schema/object/properties/property`.
  static std::vector<std::string> steps_of(std::string_view reference) {
    if (reference.starts_with('/')) reference.remove_prefix(1);
    std::vector<std::string> path = split(reference, '/');
    if (path.size() == 4 && path[0] == "schema" && path[2] == "properties") return {path[1], path[3]};
    return split(reference, '.');
  }

  const Index& properties_of(TypeId id) {
    const auto [entry, is_new] = properties_.try_emplace(id);
    const std::vector<Element>& elements = schema_.types[id].elements;
    for (const char* key : {"", "id", "physicalName"}) {
      for (std::size_t at = 0; is_new && at < elements.size(); ++at) enter(elements[at], key, at, entry->second);
    }
    return entry->second;
  }

  const Schema& schema_;
  Index objects_;
  std::unordered_map<TypeId, Index> properties_;
};

}  // namespace

void resolve_relationships(Schema& schema, const std::vector<PendingRelationship>& pending) {
  Directory directory(schema);
  for (const auto& [entry, owner, element] : pending) {
    Type& written_on = schema.types[owner];
    Facts& facts = element ? written_on.elements[*element].facts : written_on.facts;
    const std::optional<End> from = element ? End{owner, Value::strings({written_on.elements[*element].name})}
                                            : directory.resolve((*entry)["from"]);
    const std::optional<End> to = directory.resolve((*entry)["to"]);
    if (!from || !to || from->object != owner || from->names.items().size() != to->names.items().size()) {
      keyed::note_entry(Feature::NativeConstraint, "relationships", *entry, facts);
      continue;
    }
    Fact key = make_foreign_key(from->names, to->object, to->names, entry->where);
    keyed::remember_entry("relationships", *entry, statement_of(schema, written_on, key), {"type", "from", "to"},
                          facts);
    written_on.facts.push_back(std::move(key));
  }
}

}  // namespace coremodels::odcs
