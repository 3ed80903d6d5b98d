// Keys, checks and indexes.
#include <fmt/core.h>

#include "core/text/strings.hpp"
#include "formats/sql/alter/work.hpp"
#include "formats/sql/compare/expressions.hpp"

namespace coremodels::sql::alter {
namespace {

using Kind = Constraint::Kind;
using Columns = std::vector<const ColumnDefinition*>;

bool is_key(const Constraint& constraint) {
  return constraint.is(Kind::Primary) || constraint.is(Kind::Unique) || constraint.is(Kind::Index);
}

// Its own, or the one that the server made up.
std::string stored_name_of(const Constraint& constraint, const Object& table) {
  if (!constraint.name.empty()) return constraint.name;
  for (const auto& [name, at] : table.constraint_named) {
    if (&table.constraints[at] == &constraint) return name;
  }
  return "";
}

std::string signature_of(const Work& work, const Constraint& constraint, const Object& table, const Catalog& catalog) {
  const std::string kind =
      fmt::format("{} {} {} ", static_cast<int>(constraint.kind), stands_apart(constraint, work.dialect),
                  lower_case(spelling_of(constraint.lead.tokens)));
  if (constraint.is(Kind::Check)) {
    const StoredSql condition(work.speller.text_of(constraint.head, table), work.grammar);
    return kind + form_of(condition.expression()) + lower_case(spelling_of(constraint.tail.tokens)) +
           (constraint.is_off ? " off" : "");
  }
  const std::string body = work.speller.body_of(constraint, table, catalog);
  return kind + work.form_of(body.substr(body.starts_with("UNIQUE") ? std::string_view("UNIQUE").size() : 0));
}

// Whether a change to one of its columns needs it out of the way.
bool is_in_the_way(const Work& work, const Constraint& constraint, const Object& table) {
  Columns columns = columns_of(constraint, table);
  if (constraint.is(Kind::Foreign)) {
    const Columns referred = referred_columns_of(constraint, work.before);
    columns.insert(columns.end(), referred.begin(), referred.end());
  }
  const Changes& changes = work.changes;
  const bool is_plain_key =
      is_key(constraint) && constraint.tail.mentions.empty() &&
      std::ranges::none_of(constraint.parts, [](const KeyPart& part) { return part.name.empty(); });
  return std::ranges::any_of(columns, [&](const ColumnDefinition* column) {
    const auto found = work.column_pair_of.find(column);
    if (found == work.column_pair_of.end() || found->second->now == nullptr) return true;
    const ColumnPair& pair = *found->second;
    const bool is_renamed = pair.was->name != pair.now->name;
    if (is_plain_key) return changes.keys_hold_columns && !changes.restates_all && pair.is_retyped;
    // Where a column is restated whole, its counter counts as a part of its type.
    const bool is_recounted = changes.restates_all && pair.was->is_generated != pair.now->is_generated;
    if (constraint.is(Kind::Foreign)) return (pair.is_retyped || is_recounted) && work.dialect.enforces_keys();
    return pair.is_retyped || (changes.rules_hold_names && is_renamed);
  });
}

const char* keyword_of(const Constraint& constraint) {
  if (constraint.is(Kind::Primary)) return "PRIMARY KEY";
  if (constraint.is(Kind::Foreign)) return "FOREIGN KEY";
  return constraint.is(Kind::Unique) ? "UNIQUE" : "CHECK";
}

void drop_constraint(Work& work, const Object& table, const Constraint& constraint) {
  const Changes& changes = work.changes;
  const bool is_line = constraint.is(Kind::Other) && constraint.head.tokens[0].is(work.dialect.words.table_lines);
  const bool is_index = constraint.is_index || constraint.is(Kind::Index) || is_line;
  const std::string_view own = constraint.is(Kind::Primary)   ? changes.drop_primary
                               : constraint.is(Kind::Foreign) ? changes.drop_reference
                               : constraint.is(Kind::Unique)  ? changes.drop_unique
                                                              : "";
  const bool has_name = !constraint.name.empty() || changes.knows_made_up_names || is_line;
  const bool is_nameable = constraint.is(Kind::Check) ? !work.dialect.nests() : !constraint.is(Kind::Other);
  const std::string_view spelling = is_index       ? changes.drop_index
                                    : !own.empty() ? own
                                    : has_name     ? changes.drop_constraint
                                    : is_nameable  ? changes.drop_unnamed
                                                   : "";
  if (spelling.empty()) work.refuse("drop a constraint that has no name", table, nullptr, constraint.where);
  const Columns columns = columns_of(constraint, table);
  const auto listed = [&](auto spell_one) {
    return join(collect(columns, [&](const ColumnDefinition* column) { return spell_one(column->name); }), ", ");
  };
  const std::string kind = is_line ? upper_case(constraint.head.tokens[0].text) : keyword_of(constraint);
  work.add(constraint.is(Kind::Foreign) ? Phase::DropReferences : Phase::DropRules, spelling,
           {.table = table,
            .has_old_name = true,
            .name = stored_name_of(constraint, table),
            .more = {{"kind", kind},
                     {"count", std::to_string(columns.size())},
                     {"columns", listed([&](const std::string& name) { return work.dialect.quote(name); })},
                     {"columns_text", listed([&](const std::string& name) { return work.speller.literal(name); })}}});
}

// A counter must lead a key at each step.
void keep_counter_keyed(Work& work, const ObjectPair& table, const ConstraintChanges& found) {
  if (!work.dialect.has(Ability::CountersNeedIndex)) return;
  for (const Constraint* key : found.dropped) {
    const ColumnDefinition* first = is_key(*key) ? table.was->column(key->parts.front().column) : nullptr;
    if (first == nullptr || !first->is_generated) continue;
    work.add(Phase::DropRules, "ALTER TABLE {table} ADD KEY {name} ({column})",
             {.table = *table.was, .column = first, .has_old_name = true, .name = "while_rekeying"});
    if (work.column_pair_of.at(first)->now != nullptr)
      work.add(Phase::Tidy, work.changes.drop_index, {.table = *table.now, .name = "while_rekeying"});
    return;
  }
}

// The columns that a key starts with, or all of them in any order.
bool serves(const Constraint& key, const Object& table, const Columns& columns) {
  const Columns parts = columns_of(key, table);
  return is_key(key) && parts.size() >= columns.size() &&
         std::is_permutation(columns.begin(), columns.end(), parts.begin());
}

using Found = std::unordered_map<const Object*, ConstraintChanges>;  // by the old table

bool loses_a_key(const Work& work, const Constraint& reference, const Object& table, const Found& found) {
  const auto loses = [&](const Object* owner, const Columns& columns) {
    const auto changes = found.find(owner);
    return changes != found.end() && std::ranges::any_of(changes->second.dropped, [&](const Constraint* key) {
             return serves(*key, *owner, columns);
           });
  };
  return loses(target_of(reference, work.before), referred_columns_of(reference, work.before)) ||
         (work.changes.keys_hold_columns && loses(&table, columns_of(reference, table)));
}

// Those that would stop the table that they refer to from going, which goes before its own.
void drop_forward_references(Work& work, const Object& table) {
  if (work.dialect.alter.add.empty()) return;
  const std::vector<const Object*> order = objects_of(work.before);
  for (const Constraint* key : constraints_of(table, work.before)) {
    const Object* target = key->is(Kind::Foreign) ? target_of(*key, work.before) : nullptr;
    if (target == nullptr || target == &table) continue;
    const bool goes_later =
        work.pair_of.at(target)->now == nullptr && std::ranges::find(order, target) < std::ranges::find(order, &table);
    if (!goes_later) drop_constraint(work, table, *key);
  }
}

}  // namespace

std::vector<const Constraint*> constraints_of(const Object& table, const Catalog& catalog) {
  std::set<std::pair<const Source*, std::size_t>> inherited;
  for (const Object* parent : table.parents) {
    for (const Constraint& rule : parent->constraints) inherited.emplace(rule.where.source, rule.where.offset);
  }
  std::vector<const Constraint*> live;
  for (const Constraint& constraint : table.constraints) {
    if (is_live(constraint, table, catalog) && !inherited.contains({constraint.where.source, constraint.where.offset}))
      live.push_back(&constraint);
  }
  return live;
}

namespace {

ConstraintChanges compare(Work& work, const ObjectPair& table, const Found* keys) {
  const Changes& changes = work.changes;
  const Grammar& grammar = work.grammar;
  std::multimap<std::string, const Constraint*> unpaired;
  std::set<std::string> taken;
  const std::vector<const Constraint*> old = constraints_of(*table.was, work.before);
  for (const Constraint* was : old) {
    taken.insert(stored_name_of(*was, *table.was));
    const bool must_go = is_in_the_way(work, *was, *table.was) ||
                         (keys != nullptr && was->is(Kind::Foreign) && loses_a_key(work, *was, *table.was, *keys));
    if (!must_go) unpaired.emplace(signature_of(work, *was, *table.was, work.before), was);
  }
  ConstraintChanges found;
  std::set<const Constraint*> kept;
  for (const Constraint* now : constraints_of(*table.now, work.after)) {
    const std::string name = stored_name_of(*now, *table.now);
    const bool name_matters = (changes.knows_made_up_names || !now->name.empty()) &&
                              (!now->is(Kind::Primary) || work.dialect.names.primary_key.empty());
    const auto [first, end] = unpaired.equal_range(signature_of(work, *now, *table.now, work.after));
    const auto fits = [&](const auto& entry) {
      return !name_matters ||
             grammar.identity_of(stored_name_of(*entry.second, *table.was)) == grammar.identity_of(name);
    };
    const auto same = std::find_if(first, end, fits);
    const bool may_rename =
        first != end && !changes.rename_constraint.empty() && !taken.contains(name) && !now->is_index;
    if (same == end && !may_rename) {
      found.added.push_back(now);
      continue;
    }
    const Constraint* was = *kept.insert(unpaired.extract(same != end ? same : first).mapped()).first;
    if (same == end) found.renamed.emplace_back(stored_name_of(*was, *table.was), name);
  }
  std::copy_if(old.begin(), old.end(), std::back_inserter(found.dropped),
               [&](const Constraint* was) { return !kept.contains(was); });
  return found;
}

}  // namespace

ConstraintChanges compare_constraints(Work& work, const ObjectPair& table) { return compare(work, table, nullptr); }

std::string line_of(Work& work, const Object& table, const Constraint& constraint) {
  const bool lacks_routine =
      work.lacks_routine(constraint.head, table) || work.lacks_routine(constraint.tail, table) ||
      std::ranges::any_of(constraint.parts, [&](const KeyPart& part) { return work.lacks_routine(part.whole, table); });
  if (lacks_routine) return "";
  // The server would number it after those that are there.
  const bool is_numbered =
      work.changes.knows_made_up_names && (constraint.is(Kind::Check) || constraint.is(Kind::Foreign));
  const bool needs_name = constraint.is(Kind::Check) && work.dialect.ddl.checks != Ddl::Checks::WithColumn;
  const bool is_kept = work.pair_of.at(&table)->is_kept();
  const std::string name = (is_numbered && is_kept) || needs_name ? stored_name_of(constraint, table) : constraint.name;
  return work.speller.definition_of(constraint, name, table, work.after);
}

void add_constraint(Work& work, const Object& table, const Constraint& constraint) {
  const std::string line = line_of(work, table, constraint);
  if (line.empty()) return;
  const Phase phase = constraint.is(Kind::Foreign) ? Phase::References : Phase::Rules;
  if (constraint.is(Kind::Other) && constraint.head.tokens[0].is("primary"))
    work.refuse("change the order of the rows", table, nullptr, constraint.where);
  work.add(phase, stands_apart(constraint, work.dialect)
                      ? line
                      : fmt::format("ALTER TABLE {} ADD {}", work.speller.name_of(table), line));
}

void write_constraints(Work& work) {
  Found keys;
  const auto is_in_place = [](const ObjectPair& table) {
    return table.is_kept() && is_table(table) && !table.is_remade;
  };
  for (const ObjectPair& table : work.pairs) {
    if (is_in_place(table)) keys[table.was] = compare(work, table, nullptr);
  }
  const bool loses_keys = std::ranges::any_of(keys, [](const auto& entry) { return !entry.second.dropped.empty(); });
  for (const ObjectPair& table : work.pairs) {
    if (is_table(table) && table.now == nullptr) drop_forward_references(work, *table.was);
    if (!is_in_place(table)) continue;
    const bool looks_again = loses_keys && !work.dialect.alter.add.empty();
    const ConstraintChanges found = looks_again ? compare(work, table, &keys) : keys[table.was];
    keep_counter_keyed(work, table, found);
    for (const Constraint* constraint : found.dropped) drop_constraint(work, *table.was, *constraint);
    for (const auto& [from, to] : found.renamed) {
      work.add(Phase::Types, work.changes.rename_constraint,
               {.table = *table.now, .name = to, .more = {{"column", work.dialect.quote(from)}}});
    }
    for (const Constraint* constraint : found.added) add_constraint(work, *table.now, *constraint);
  }
}

}  // namespace coremodels::sql::alter
