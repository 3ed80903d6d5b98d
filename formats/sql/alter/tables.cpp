// Tables that come, go, or are made anew with their rows.
#include <fmt/core.h>

#include <ranges>

#include "core/model/naming.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/alter/work.hpp"
#include "formats/sql/compare/options.hpp"
#include "formats/sql/read/expression.hpp"
#include "formats/sql/read/statements.hpp"

namespace coremodels::sql::alter {
namespace {

using Kind = Constraint::Kind;
using Rebuild = Changes::Rebuild;

// Without where a counter stands.
std::string options_of(const Work& work, const Object& table) {
  Snippet options = table.options;
  for (std::size_t at = 0; at < options.tokens.size(); ++at) {
    if (!options.tokens[at].is("auto_increment")) continue;
    for (bool is_done = false; !is_done && at < options.tokens.size(); ++at) {
      is_done = options.tokens[at].is(Token::Kind::Number);
      options.tokens[at] = {};
    }
  }
  return std::string(trim(work.speller.text_of(options, table)));
}

bool has_other_options(const Work& work, const ObjectPair& table) {
  const auto form_of = [&](const Object& side) {
    const Source text("", options_of(work, side));
    const std::vector<Token> tokens = tokens_in(text, work.dialect, {});
    return lower_case(spelling_of(side.lead.tokens)) + form_of_open_options(tokens, work.grammar);
  };
  return form_of(*table.was) != form_of(*table.now);
}

// SQLite takes no other as the value of the rows that are there.
bool has_constant_default(const Work& work, const ColumnDefinition& column) {
  using enum Expression::Kind;
  const Expression value = parse_expression(column.initial.tokens, work.grammar);
  return value.is(Text) || value.is(Number) || value.is(Boolean) || value.is(Bits);
}

bool needs_rebuilding(Work& work, const ObjectPair& table, const std::set<const Object*>& referred) {
  const ConstraintChanges rules = compare_constraints(work, table);
  const auto is_line = [&](const Constraint* rule) { return !stands_apart(*rule, work.dialect); };
  if (std::ranges::any_of(rules.added, is_line) || std::ranges::any_of(rules.dropped, is_line) ||
      has_other_options(work, table))
    return true;
  // What other things depend on can at most gain a column.
  const bool is_beside = work.changes.rebuild == Rebuild::Beside;
  const bool is_held = referred.contains(table.was) || !constraints_of(*table.was, work.before).empty();
  if (!is_beside && is_held && table.was->name != table.now->name) return true;
  return std::ranges::any_of(table.columns, [&](const ColumnPair& column) {
    if (column.now == nullptr) return is_beside || is_held || table.was->live_columns().size() == 1;
    if (column.was == nullptr) {
      const bool is_required = is_not_null(*column.now, *table.now, work.dialect);
      if (!column.now->formula.is_empty()) return true;
      if (!is_beside) return is_required;
      return column.now->initial.is_empty() ? is_required : !has_constant_default(work, *column.now);
    }
    const Facets differs(work, table, column);
    const bool is_renamed = column.was->name != column.now->name;
    return (differs.any() && (is_beside || is_held || differs.type || differs.formula)) ||
           (is_renamed && !is_beside && is_held);
  });
}

class TableWriter {
 public:
  explicit TableWriter(Work& work)
      : work_(work), speller_(work.speller), dialect_(work.dialect), changes_(work.changes) {
    for (const ObjectPair& pair : work.pairs) {
      if (pair.was != nullptr) names_.reserve(pair.was->name);
      if (pair.now != nullptr) names_.reserve(pair.now->name);
    }
  }

  void write() {
    const std::vector<const Object*> old = objects_of(work_.before);
    for (const Object* was : std::views::reverse(old)) {
      const ObjectPair& table = *work_.pair_of.at(was);
      if (is_table(table) && table.now == nullptr) drop(*was);
      if (is_table(table) && table.is_remade && changes_.rebuild == Rebuild::Through) set_rows_aside(table);
    }
    for (const ObjectPair& table : work_.pairs) {
      if (!is_table(table) || table.now == nullptr) continue;
      if (table.was == nullptr) {
        create(*table.now, speller_.name_of(*table.now));
      } else if (table.is_remade) {
        rebuild(table);
      } else {
        alter(table);
      }
    }
  }

 private:
  void drop(const Object& table) {
    work_.destroy(table, nullptr,
                  work_.add(Phase::DropTables, "DROP TABLE {table}", {.table = table, .has_old_name = true}));
  }

  void create(const Object& table, const std::string& name) {
    if (table.has_unknown_columns && table.live_columns().empty()) {
      work_.add(Phase::Last, "CREATE TABLE " + statement_at(table.where, dialect_));
      return;
    }
    std::vector<std::string> lines;
    for (const ColumnDefinition* column : table.live_columns()) {
      if (table.whole != nullptr || (column->is_inherited && !table.parents.empty()) ||
          work_.lacks_routine(column->formula, table))
        continue;
      lines.push_back(speller_.definition_of(
          *column, table, {column->is_nullable == false, !work_.lacks_routine(column->initial, table)}));
    }
    for (const Constraint* constraint : constraints_of(table, work_.after)) {
      const bool comes_later = stands_apart(*constraint, dialect_) ||
                               (constraint->is(Kind::Foreign) && !dialect_.alter.add.empty()) ||
                               (constraint->is(Kind::Check) && dialect_.ddl.checks == Ddl::Checks::AfterTable);
      if (comes_later) {
        add_constraint(work_, table, *constraint);
      } else if (std::string line = line_of(work_, table, *constraint); !line.empty()) {
        lines.push_back(std::move(line));
      }
    }
    work_.add(Phase::Tables, speller_.create_table(table, name, lines));
    if (dialect_.has(Ability::InlineComments) || dialect_.ddl.comment == nullptr) return;
    if (!table.description.text.empty()) work_.add(Phase::Tables, speller_.comment_on(table, nullptr));
    for (const ColumnDefinition* column : table.live_columns()) {
      if (!column->description.text.empty()) work_.add(Phase::Tables, speller_.comment_on(table, column));
    }
  }

  const std::string& copy_of(const ObjectPair& table) {
    const auto [entry, is_new] = copies_.try_emplace(&table);
    if (is_new) entry->second = speller_.place_of(*table.was, names_.claim("copy_of_" + table.now->name));
    return entry->second;
  }

  void set_rows_aside(const ObjectPair& table) {
    const std::string old = speller_.place_of(*table.was, table.was->name);
    work_.add(Phase::DropTables, fmt::format("CREATE TABLE {} AS SELECT * FROM {}", copy_of(table), old));
    work_.add(Phase::DropTables, "DROP TABLE " + old);
  }

  void rebuild(const ObjectPair& table) {
    const bool is_beside = changes_.rebuild == Rebuild::Beside;
    const std::string name = speller_.name_of(*table.now);
    const std::string& from = is_beside ? name : copy_of(table);
    const std::string& to = is_beside ? copy_of(table) : name;
    create(*table.now, to);
    std::vector<std::string> columns;
    std::vector<std::string> values;
    for (const ColumnPair& column : table.columns) {
      if (column.now == nullptr || !column.now->formula.is_empty()) continue;
      const bool needs_value = column.was == nullptr && is_not_null(*column.now, *table.now, dialect_);
      const std::string value = column.was != nullptr ? dialect_.quote(is_beside ? column.now->name : column.was->name)
                                : needs_value         ? filling_of(work_, *table.now, *column.now)
                                                      : "";
      if (value.empty()) continue;
      columns.push_back(speller_.name_of(*column.now));
      values.push_back(value);
    }
    count_rows(table, from, "+");
    if (!columns.empty())
      work_.add(Phase::Tables, fmt::format("INSERT INTO {} ({})\n  SELECT {} FROM {}", to, join(columns, ", "),
                                           join(values, ", "), from));
    if (!columns.empty()) count_rows(table, to, "-");
    const std::string& drop = work_.add(Phase::Tables, "DROP TABLE " + from);
    for (const ColumnPair& column : table.columns) {
      if (column.loses_values || (column.now == nullptr && column.was->formula.is_empty()))
        work_.destroy(*table.was, column.was, drop);
    }
    if (is_beside)
      work_.add(Phase::Tables, changes_.rename_table,
                {.table = *table.now, .name = table.now->name, .more = {{"table", to}}});
  }

  void count_rows(const ObjectPair& table, const std::string& name, const char* sign) {
    if (!changes_.count_rows.empty())
      work_.add(Phase::Tables, changes_.count_rows, {.table = *table.now, .more = {{"table", name}, {"value", sign}}});
  }

  void alter(const ObjectPair& table) {
    const Object& was = *table.was;
    const Object& now = *table.now;
    const auto place_of = [&](const Object& side) {
      std::string place =
          side.whole != nullptr ? speller_.name_of(*side.whole) + work_.form_of(spelling_of(side.bound.tokens)) : "";
      for (const Object* parent : side.parents) place += speller_.name_of(*parent);
      return place;
    };
    if (place_of(was) != place_of(now))
      work_.refuse("change what a table inherits from, or is a partition of,", now, nullptr, now.where);
    if (has_other_options(work_, table)) set_options(table);
    set_settings(table);
    if (now.has_unknown_columns != was.has_unknown_columns)
      work_.note(Cause::InputIgnored, subject_of(now), "A query gives the table's columns, which are not known.",
                 now.where);
    if (now.whole == nullptr) write_columns(work_, table);
    if (was.description.text != now.description.text) describe(table);
  }

  // What was converted from another format says nothing on storage.
  void set_options(const ObjectPair& table) {
    const Object& now = *table.now;
    const std::string options = options_of(work_, now);
    const auto places_rows = [](const Object& side) {
      return has_word(side.options.tokens, "partition|partitioned|order");
    };
    if (!changes_.set_options.empty() && !options.empty()) {
      work_.add(Phase::Columns, changes_.set_options, {.table = now, .more = {{"value", options}}});
    } else if ((places_rows(now) || places_rows(*table.was)) && work_.request.are_scripts) {
      work_.refuse("change how a table is partitioned, ordered or stored", now, nullptr, now.where);
    } else {
      work_.note(Cause::InputIgnored, subject_of(now), "The table's storage differs, and is left as it is.", now.where);
    }
  }

  void set_settings(const ObjectPair& table) {
    const auto forms_of = [&](const Object& side) {
      std::map<std::string, std::string> forms;
      for (const Setting& setting : side.settings) {
        if (!matches_any(setting.key, dialect_.words.idle_settings))
          forms[setting.key] = form_of_setting(spelling_of(setting.whole.tokens), work_.grammar);
      }
      return forms;
    };
    auto old = forms_of(*table.was);
    auto fresh = forms_of(*table.now);
    for (const Setting& setting : table.now->settings) {
      if (fresh.contains(setting.key) && fresh[setting.key] != old[setting.key])
        work_.add(Phase::Columns, changes_.set_settings,
                  {.table = *table.now, .more = {{"value", spelling_of(setting.whole.tokens)}}});
    }
    for (const Setting& setting : table.was->settings) {
      if (!old.contains(setting.key) || fresh.contains(setting.key) || !work_.request.are_scripts) continue;
      Cursor key(setting.whole.tokens, work_.grammar, {});
      const std::string name = key.peek().is(Token::Kind::Text) ? key.text() : join(key.dotted_name(), ".");
      work_.add(Phase::Columns, changes_.unset_setting, {.table = *table.now, .name = name});
    }
  }

  void describe(const ObjectPair& table) {
    const Object& now = *table.now;
    const bool forgets = !changes_.forget_table_comment.empty();
    if (!changes_.describe_table.empty()) {
      work_.add(Phase::Columns, changes_.describe_table,
                {.table = now, .more = {{"value", speller_.literal(now.description.text)}}});
      return;
    }
    if (forgets && !table.was->description.text.empty())
      work_.add(Phase::Columns, changes_.forget_table_comment, {.table = now, .name = table.was->description.property});
    if (dialect_.ddl.comment != nullptr && (!forgets || !now.description.text.empty()))
      work_.add(Phase::Columns, speller_.comment_on(now, nullptr));
  }

  Work& work_;
  const Speller& speller_;
  const Dialect& dialect_;
  const Changes& changes_;
  NameScope names_{{.identity = lower_case}};
  std::map<const ObjectPair*, std::string> copies_;
};

}  // namespace

void find_remade_tables(Work& work) {
  if (work.changes.rebuild == Rebuild::Never) return;
  std::set<const Object*> referred;
  std::multimap<const Object*, const Object*> referrers;
  for (const Object* table : objects_of(work.before)) {
    for (const Constraint* key : constraints_of(*table, work.before)) {
      const Object* target = key->is(Kind::Foreign) ? target_of(*key, work.before) : nullptr;
      if (target == nullptr) continue;
      referred.insert(target);
      referrers.emplace(target, table);
    }
  }
  std::vector<ObjectPair*> remade;
  for (ObjectPair& table : work.pairs) {
    if (table.is_kept() && is_table(table) && needs_rebuilding(work, table, referred)) remade.push_back(&table);
  }
  while (!remade.empty()) {
    ObjectPair* table = remade.back();
    remade.pop_back();
    if (table->now == nullptr || std::exchange(table->is_remade, true) || work.changes.rebuild == Rebuild::Beside)
      continue;
    for (auto [entry, end] = referrers.equal_range(table->was); entry != end; ++entry)
      remade.push_back(work.pair_of.at(entry->second));
  }
}

void write_tables(Work& work) { TableWriter(work).write(); }

}  // namespace coremodels::sql::alter
