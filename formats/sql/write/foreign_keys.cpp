#include <fmt/core.h>

#include <numeric>

#include "core/model/facts/keys.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/sql/write/keys.hpp"

namespace coremodels::sql {

std::optional<std::string> KeyWriter::obstacle_to_reference(const Table& table, const Table& other) const {
  const Keys& keys = dialect_.keys;
  if (!keys.has_references) return fmt::format("{} has none", dialect_.title);
  if (&table == &other && !keys.refers_to_itself && !layout_.is_native) return "a table cannot refer to itself";
  if (keys.refers_anywhere) return std::nullopt;
  if (table.scope != other.scope) return "the tables are in different schemas";
  if (other.position > table.position) return "the tables refer to each other, and one must be made first";
  return std::nullopt;
}

// Says why the one cannot refer to the other. A server that wants both in the order of the key gets that.
std::optional<std::string> KeyWriter::match_to_key(Columns& from, Columns& to, const Table& other) {
  Columns sorted = to;
  std::sort(sorted.begin(), sorted.end());
  const auto key = written_for(other).referable.find(sorted);
  if (from.size() != to.size() || key == written_for(other).referable.end()) {
    return "the columns that it refers to are no key that the server can refer to";
  }
  Columns reordered;
  for (const Column* part : key->second) {
    const Column* column = from[static_cast<std::size_t>(std::find(to.begin(), to.end(), part) - to.begin())];
    if (!can_refer(*column, *part, dialect_)) {
      return fmt::format("'{}' is {}, and '{}' is {}", column->plain_name, abbreviate(column->type.name, 40),
                         part->plain_name, abbreviate(part->type.name, 40));
    }
    reordered.push_back(column);
  }
  if (dialect_.has(Ability::ReferencesInAnyOrder)) return std::nullopt;
  from = std::move(reordered);
  to = key->second;
  return std::nullopt;
}

// Where no action may reach a table twice, the tables that actions connect must stay a forest.
bool KeyWriter::joins_cascades(const std::string& event, TypeId one, TypeId other) {
  std::vector<TypeId>& parents = cascades_[event];
  if (parents.empty()) {
    parents.resize(layout_.tables.size());
    std::iota(parents.begin(), parents.end(), TypeId{0});
  }
  const auto root_of = [&](TypeId id) {
    while (parents[id] != id) id = parents[id] = parents[parents[id]];
    return id;
  };
  const TypeId root = root_of(one);
  const TypeId other_root = root_of(other);
  parents[root] = other_root;
  return root != other_root;
}

bool KeyWriter::takes_action(const native::Action& action, const Table& table, const Columns& from, TypeId other) {
  if (layout_.is_native) return true;
  const std::string& event = action.event();
  const std::string& effect = action.effect();
  const auto any = [&](auto test) { return std::any_of(from.begin(), from.end(), test); };
  if (!dialect_.keys.has_actions) return effect == "RESTRICT" && dialect_.enforces_keys();
  if (effect == "RESTRICT" || dialect_.has(Ability::AnyAction)) return true;
  if (effect == "SET DEFAULT" || !action.columns().items().empty()) return false;
  if (effect == "SET NULL" && any([](const Column* column) { return is_not_null(*column->element); })) return false;
  const bool rewrites = event == "UPDATE" || effect == "SET NULL";
  if (rewrites && dialect_.has(Ability::NoRewriteOfChecked) && any(std::mem_fn(&Column::is_checked))) return false;
  if (!dialect_.has(Ability::OneCascadePath)) return true;
  if (rewrites && any(std::mem_fn(&Column::is_counter))) return false;
  return joins_cascades(event, static_cast<TypeId>(&table - layout_.tables.data()), other);
}

std::string KeyWriter::actions_after(const Fact& key, const Table& table, const Columns& from) {
  std::string text;
  const Facts& facts = table.type->facts;
  for (const Fact* next = &key + 1; layout_.is_from_sql && next <= &facts.back(); ++next) {
    if (native::is(*next, native::kLayout)) continue;
    const native::Action action{next->value};
    if (!native::is(*next, native::kAction) || action.of().texts() != ForeignKey(key).from().texts()) break;
    if (!takes_action(action, table, from, ForeignKey(key).target())) continue;
    layout_.tally.keep(*next);
    // A server with no word for it checks at once anyway.
    if (!dialect_.has(Ability::Restrict) && action.effect() == "RESTRICT" && !layout_.is_native) continue;
    const Columns only = table.columns_for(action.columns());
    text += fmt::format(" ON {} {}{}", action.event(), action.effect(), only.empty() ? "" : " (" + list_of(only) + ")");
  }
  return text;
}

std::optional<std::string> KeyWriter::foreign_key(const Table& table, const Fact& key) {
  const Table& other = layout_.tables[ForeignKey(key).target()];
  if (other.type == nullptr) return std::nullopt;
  Columns from = table.columns_for(ForeignKey(key).from());
  Columns to = other.columns_for(ForeignKey(key).to());
  std::optional<std::string> reason = obstacle(table, from, layout_.is_native);
  if (!reason) reason = obstacle_to_reference(table, other);
  if (!reason) reason = match_to_key(from, to, other);
  layout_.tally.keep(key);
  if (reason) {
    layout_.tally.note(key, Cause::KeyDropped,
                       fmt::format("The reference from ({}) to {} is no foreign key: {}.",
                                   join(ForeignKey(key).from().texts(), ", "), other.plain_name, *reason));
    return std::nullopt;
  }
  note_if_unenforced(key, dialect_.keys.unenforced_references);
  ++written_for(table).count;
  const Form form = form_after(key, ForeignKey(key).from(), table).value_or(Form{});
  const std::string body =
      fmt::format("FOREIGN KEY ({}) REFERENCES {} ({}){}{}{}{}", list_of(from), other.name, list_of(to),
                  spaced(form.head), actions_after(key, table, from), spaced(form.tail), dialect_.keys.suffix);
  return layout_.constraint(table, key, key.key, "fk", body);
}

std::string KeyWriter::foreign_keys_of(const Table& table) {
  std::vector<std::string> clauses;
  for (const Fact& key : table.type->facts) {
    if (key.feature != Feature::ForeignKey) continue;
    if (const std::optional<std::string> clause = foreign_key(table, key)) clauses.push_back(*clause);
  }
  if (clauses.empty()) return "";
  if (dialect_.alter.add.empty()) return ",\n  " + join(clauses, ",\n  ");
  const std::string add = spell(dialect_.alter.add, table.name);
  const std::string_view another = dialect_.alter.add_another;
  return add + join(clauses, another.empty() ? ";\n" + add : std::string(another)) + ";\n";
}

}  // namespace coremodels::sql
