#include "core/transform/lowering/renaming.hpp"

#include <fmt/core.h>

#include "core/model/naming.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"
#include "core/transform/lowering/renamed_fields.hpp"

namespace coremodels {
namespace {

bool is_in_case(std::string_view name, Case wanted) {
  const auto fits = [&](char letter) {
    if (wanted == Case::Snake) return !is_ascii(letter) || (is_word_character(letter) && !is_upper(letter));
    return !is_ascii(letter) || is_letter(letter) || is_digit(letter);
  };
  return name.empty() ||
         (std::ranges::all_of(name, fits) && !(wanted == Case::Pascal ? is_lower(name[0]) : is_upper(name[0])));
}

// In lower case. The plural of an acronym is one word, as in `userIDs`.
std::vector<std::string> words_of_name(std::string name) {
  for (std::size_t at = 2; at < name.size(); ++at) {
    if (name[at] == 's' && is_upper(name[at - 1]) && is_upper(name[at - 2]) && !is_lower(name[at + 1]))
      name.replace(at, 1, "S_");
  }
  std::vector<std::string> words = split(snake_case(name), '_');
  std::erase(words, "");
  return words;
}

}  // namespace

std::string in_case(std::string_view name, Case wanted) {
  if (is_in_case(name, wanted)) return std::string(name);
  const std::string snake = join(words_of_name(std::string(name)), "_");
  if (snake.empty()) return std::string(name);
  if (wanted == Case::Snake) return (name.starts_with('_') ? "_" : "") + snake;
  std::string joined = pascal_case(snake);
  if (wanted == Case::Camel) joined[0] = to_lower(joined[0]);
  return joined;
}

std::string Renaming::field(const Facts& facts, const std::string& name) const {
  const auto names = members.find(&facts);
  return names != members.end() && names->second->contains(name) ? names->second->at(name) : name;
}

void Renaming::follow(const Facts& facts, Value& names) const {
  if (!names.is_array()) return;
  for (Value& name : names.edit_items()) {
    if (name.is_string()) name = field(facts, name.text());
  }
}

namespace lowering {
namespace {

class TypeRenamer {
 public:
  TypeRenamer(Schema& schema, Tally& tally) : schema_(schema), tally_(tally) {
    for (const Type& type : schema.types) former_.push_back({type.scope, type.name});
  }

  // Returns whether anything is in another package now.
  bool move_to(const std::string& package) {
    bool has_moved = false;
    const auto state = [&](Facts& facts, Span where) {
      const Fact* stated = find(facts, Feature::Namespace);
      if (stated != nullptr && stated->value.is_text(package)) return;
      for (const Fact& old : take(facts, Feature::Namespace)) {
        tally_.replace(old, Cause::NameChanged,
                       fmt::format("The namespace '{}' gives way to the package '{}'.", old.value.text(), package));
      }
      facts.emplace_back(Feature::Namespace, package, where);
    };
    const Fact* own = find(schema_.facts, Feature::Namespace);
    has_moved |= own == nullptr || !own->value.is_text(package);
    state(schema_.facts, {});
    const std::vector<NameRequest> apart = requests_for_flat_types(schema_, "_");
    for (TypeId id = 0; id < apart.size(); ++id) {
      Type& type = schema_.types[id];
      if (type.enclosing) continue;
      state(type.facts, type.where);
      has_moved |= type.scope != package;
      if (std::exchange(type.scope, package) != package) type.name = apart[id].name;
    }
    return has_moved;
  }

  void spell_in(Case wanted) {
    std::map<std::pair<std::string_view, bool>, std::vector<TypeId>> by_scope;
    for (TypeId id = 0; id < former_.size(); ++id)
      by_scope[{schema_.types[id].scope, schema_.types[id].anonymous}].push_back(id);
    for (const auto& [scope, ids] : by_scope) {
      const std::vector<std::string> names =
          distinct_in_case(collect(ids, [&](TypeId id) { return schema_.types[id].name; }), wanted);
      for (std::size_t at = 0; at < ids.size(); ++at) schema_.types[ids[at]].name = names[at];
    }
  }

  void finish(const std::string& package, Renaming& renaming) {
    for (TypeId id = 0; id < former_.size(); ++id) {
      Type& type = schema_.types[id];
      if (type.enclosing) rescope(type, package);
      const auto& [scope, name] = former_[id];
      if (scope != type.scope || name != type.name) renaming.types[id] = former_[id];
      if (name == type.name) continue;
      renaming.has_new_names = true;
      if (!type.anonymous) {
        tally_.note(type, Cause::NameChanged,
                    fmt::format("'{}' is written as '{}', as the options ask.", name, type.name));
      }
      for (Fact& fact : type.facts) {
        if (fact.feature == Feature::Label && fact.value.is_text(name)) fact.value = type.name;
      }
    }
  }

 private:
  // The scope of a nested type ends in the names of those around it.
  void rescope(Type& type, const std::string& package) {
    std::string scope;
    const Type* outer = &schema_.types[*type.enclosing];
    for (int depth = 0; outer->enclosing && depth < kMaxDepth; ++depth, outer = &schema_.types[*outer->enclosing])
      scope.insert(0, "." + outer->name);
    scope.insert(0, outer->qualified_name());
    for (Fact& fact : type.facts) {
      if (fact.feature == Feature::Namespace) fact.value = package.empty() ? scope : package;
    }
    type.scope = std::move(scope);
  }

  Schema& schema_;
  Tally& tally_;
  std::vector<Renaming::Former> former_;
};

}  // namespace

void detach(Schema& schema, const Format& target) {
  if (schema.format.empty() || !is_one_of(schema.format, {target.name, target.idiom.kin})) return;
  target.idiom.detach != nullptr ? target.idiom.detach(schema) : forget_format(schema);
}

void respell(Schema& schema, const Format& target, const EncodeOptions& options, Tally& tally) {
  const Idiom& idiom = target.idiom;
  const std::string package = idiom.has_packages ? options.package : "";
  if (options.naming == Naming::Source && package.empty()) return;
  Renaming renaming;
  TypeRenamer types(schema, tally);
  const bool has_moved = !package.empty() && types.move_to(package);
  std::deque<Renaming::Names> fields;
  if (options.naming != Naming::Source) {
    const bool is_snake = options.naming == Naming::Snake;
    types.spell_in(is_snake ? Case::Snake : idiom.types);
    fields = rename_fields(schema, is_snake ? Case::Snake : idiom.fields, tally, renaming);
  }
  types.finish(package, renaming);
  if (!has_moved && !renaming.has_new_names) return;
  if (idiom.follow != nullptr && is_one_of(schema.format, {target.name, idiom.kin})) {
    idiom.follow(schema, renaming);
  } else {
    detach(schema, target);
  }
}

}  // namespace lowering
}  // namespace coremodels
