// Renames, moves, and names that differ only where the server does not look.
#include <set>

#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/compare/forms.hpp"
#include "formats/sql/native.hpp"

namespace coremodels::sql {
namespace {

using Renames = std::map<std::string, std::string>;

void rename_in(Value& value, const Renames& renames, bool is_name) {
  if (const auto found = renames.find(value.text()); is_name && value.is_string() && found != renames.end())
    value = found->second;
  if (value.is_array()) {
    for (Value& item : value.edit_items()) rename_in(item, renames, is_name);
  } else if (value.is_object()) {
    for (Member& member : value.edit_members())
      rename_in(member.value, renames, is_one_of(member.key, {"column", "columns", "of", "from"}));
  }
}

// Pairs by name, and then by each former name that is now free.
template <class Thing>
std::vector<std::pair<Thing*, Thing*>> pair_up(std::vector<Thing*>& before, std::vector<Thing*>& after,
                                               const auto& key_of) {
  std::multimap<std::string, Thing*> unpaired;
  for (Thing* thing : before) unpaired.emplace(key_of(*thing, thing->name), thing);
  std::vector<std::pair<Thing*, Thing*>> pairs;
  std::set<const Thing*> paired;
  const auto take = [&](Thing* thing, const std::string& name) {
    const auto [first, end] = unpaired.equal_range(key_of(*thing, name));
    if (first == end) return false;
    const auto exact = std::find_if(first, end, [&](const auto& entry) { return entry.second->name == name; });
    pairs.emplace_back(unpaired.extract(exact != end ? exact : first).mapped(), thing);
    return paired.insert(pairs.back().first).second;
  };
  std::erase_if(after, [&](Thing* thing) { return take(thing, thing->name); });
  std::erase_if(after, [&](Thing* thing) {
    const Fact* former = native::find(thing->facts, native::kFormerNames);
    return former != nullptr &&
           std::ranges::any_of(former->value.items(), [&](const Value& name) { return take(thing, name.text()); });
  });
  std::erase_if(before, [&](const Thing* thing) { return paired.contains(thing); });
  return pairs;
}

class Pairer {
 public:
  Pairer(const Version& before, const Version& after) : before_(before), after_(after) {}

  std::vector<std::pair<Type*, Type*>> pair() {
    std::vector<Type*> lost = named_types_of(before_.schema);
    std::vector<Type*> gained = named_types_of(after_.schema);
    auto pairs = pair_up(lost, gained, [&](const Type& type, const std::string& name) {
      return identity_of_table(type.scope) + "\n" + identity_of_table(name);
    });
    const auto moved =
        pair_up(lost, gained, [&](const Type& /*type*/, const std::string& name) { return identity_of_table(name); });
    for (const auto& [was, now] : moved) note_move(*was, *now);
    pairs.insert(pairs.end(), moved.begin(), moved.end());
    std::set<std::string> paths;
    for (const auto& [was, now] : pairs) {
      if (identity_of_table(was->name) != identity_of_table(now->name)) note_rename(*was, *now, was->path, now->path);
      pair_columns(*was, *now);
      was->name = now->name;
      was->scope = now->scope;
      was->path = *paths.insert(now->path).first;
    }
    for (Type* type : lost) {
      if (paths.contains(type->path)) type->path = type->qualified_name();
    }
    rename_in_references();
    return pairs;
  }

 private:
  static std::vector<Type*> named_types_of(Schema& schema) {
    std::vector<Type*> types;
    for (Type& type : schema.types) {
      take(type.facts, Feature::Namespace);
      if (!type.anonymous) types.push_back(&type);
    }
    return types;
  }

  std::string identity_of(const std::string& name) const {
    return after_.grammar.is_settled && before_.shares_dialect ? after_.grammar.identity_of(name) : name;
  }
  std::string identity_of_table(const std::string& name) const {
    return after_.grammar.has(Syntax::CaseSensitiveTables) ? name : identity_of(name);
  }

  // Where there is no default schema, a name without one is in whichever the script is run in.
  void note_move(Type& was, Type& now) const {
    const auto scope_of = [](const Version& version, const Type& type) {
      return type.scope.empty() ? std::string(version.grammar.dialect->names.default_schema) : type.scope;
    };
    const std::string from = scope_of(before_, was);
    const std::string to = scope_of(after_, now);
    if (from.empty() || to.empty()) return;
    was.facts.push_back(make_part(nouns::kSchema, from, was.where));
    now.facts.push_back(make_part(nouns::kSchema, to, now.where));
  }

  static void note_rename(auto& was, auto& now, const std::string& from, const std::string& to) {
    was.facts.push_back(make_part(nouns::kName, from, was.where));
    now.facts.push_back(make_part(nouns::kName, to, now.where));
  }

  void pair_columns(Type& was, Type& now) {
    if (std::ranges::equal(was.elements, now.elements, {}, &Element::name, &Element::name)) return;
    std::vector<Element*> lost = collect(was.elements, [](Element& element) { return &element; });
    std::vector<Element*> gained = collect(now.elements, [](Element& element) { return &element; });
    Renames renames;
    for (const auto& [old, fresh] : pair_up(
             lost, gained, [&](const Element& /*element*/, const std::string& name) { return identity_of(name); })) {
      if (old->name == fresh->name) continue;
      if (identity_of(old->name) != identity_of(fresh->name)) note_rename(*old, *fresh, old->name, fresh->name);
      renames.emplace(std::exchange(old->name, fresh->name), fresh->name);
    }
    if (renames.empty()) return;
    walk(was, [&](Fact& fact) {
      if (is_key(fact.feature) || fact.is_native() || native::is(fact, native::kLayout))
        rename_in(fact.value, renames, is_key(fact.feature));
    });
    renames_[&was] = std::move(renames);
  }

  void rename_in_references() {
    for (Type& type : before_.schema.types) {
      for (Fact& fact : type.facts) {
        const ForeignKey key(fact);
        if (fact.feature != Feature::ForeignKey || !key.has_target()) continue;
        const auto renames = renames_.find(&before_.schema.types[key.target()]);
        if (renames != renames_.end()) rename_in(key.edit_to(), renames->second, true);
      }
    }
  }

  const Version& before_;
  const Version& after_;
  std::map<const Type*, Renames> renames_;
};

}  // namespace

std::vector<std::pair<Type*, Type*>> pair_names(const Version& before, const Version& after) {
  return Pairer(before, after).pair();
}

}  // namespace coremodels::sql
