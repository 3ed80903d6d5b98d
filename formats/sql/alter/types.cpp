// Schemas, extensions, sequences, and the types that a script makes.
#include <fmt/core.h>

#include <ranges>

#include "core/text/strings.hpp"
#include "formats/sql/alter/work.hpp"

namespace coremodels::sql::alter {
namespace {

bool only_gains_labels(const Object& was, const Object& now) {
  auto next = was.labels.begin();
  for (const Label& label : now.labels) next += next != was.labels.end() && next->text == label.text ? 1 : 0;
  return next == was.labels.end();
}

void add_labels(Work& work, const Object& was, const Object& now) {
  auto next = was.labels.begin();
  for (const Label& label : now.labels) {
    if (next != was.labels.end() && next->text == label.text) {
      ++next;
      continue;
    }
    const std::string place = next == was.labels.end() ? "" : " BEFORE " + work.speller.literal(next->text);
    work.add(Phase::Types, work.changes.add_label,
             {.table = now, .more = {{"value", work.speller.literal(label.text) + place}}});
  }
}

const char* noun_of(const Work& work, const Object& type) {
  const bool is_domain = type.is(Object::Kind::Domain) && work.dialect.ddl.create_domain.starts_with("CREATE DOMAIN");
  return type.is(Object::Kind::Sequence) ? "SEQUENCE IF EXISTS" : is_domain ? "DOMAIN" : "TYPE";
}

void write_places(Work& work) {
  const auto scopes_of = [](const Catalog& catalog) {
    std::set<std::string> scopes;
    for (const auto& [scope, definition] : catalog.schemas) scopes.insert(scope);
    for (const Object* object : objects_of(catalog)) scopes.insert(object->scope);
    return scopes;
  };
  const std::set<std::string> present = scopes_of(work.before);
  const Dialect& dialect = work.dialect;
  for (const std::string& scope : scopes_of(work.after)) {
    const bool is_there = scope.empty() || present.contains(scope) || scope == dialect.names.default_schema;
    if (!is_there && !dialect.ddl.create_schema.empty())
      work.add(Phase::Prepare, fmt::format("{} {}", dialect.ddl.create_schema, dialect.quote(scope)));
  }
  std::set<std::string_view> known;
  for (const Aside& aside : work.before.asides()) {
    if (aside.count > 0) known.insert(aside.what);
  }
  for (const Aside& aside : work.after.asides()) {
    if (aside.count > 0 && !aside.statement.is_empty() && !known.contains(aside.what))
      work.add(Phase::Prepare, spelling_of(aside.statement.tokens));
  }
}

std::set<std::string> serial_sequences_of(const Work& work, bool is_new) {
  std::set<std::string> names;
  for (const Object* table : objects_of(is_new ? work.after : work.before)) {
    for (const ColumnDefinition* column : table->live_columns()) {
      const std::string name = serial_sequence_of(work, *column, *table, is_new);
      if (!name.empty()) names.insert(work.speller.place_of(*table, name));
    }
  }
  return names;
}

// A composite type that no column has is changed where it is, so that the routines which use it can stay.
std::vector<std::string> attribute_changes_of(const Work& work, const ObjectPair& pair) {
  if (!pair.was->is(Object::Kind::Composite) || !pair.now->is(Object::Kind::Composite) ||
      work.changes.columns_copy_types)
    return {};
  for (const Object* user : objects_of(work.before)) {
    const auto uses_it = [&](const ColumnDefinition* column) { return column->user_type == pair.was; };
    if (std::ranges::any_of(user->live_columns(), uses_it)) return {};
  }
  std::vector<std::string> changes;
  const auto wanted = pair.now->live_columns();
  auto next = wanted.begin();
  for (const ColumnDefinition* was : pair.was->live_columns()) {
    if (next != wanted.end() &&
        work.speller.definition_of(*was, *pair.was, {}) == work.speller.definition_of(**next, *pair.now, {})) {
      ++next;
    } else {
      changes.push_back("DROP ATTRIBUTE " + work.speller.name_of(*was));
    }
  }
  for (; next != wanted.end(); ++next)
    changes.push_back("ADD ATTRIBUTE " + work.speller.definition_of(**next, *pair.now, {}));
  return changes;
}

void remake_type(Work& work, const ObjectPair& pair, std::vector<std::string>& drops) {
  const Object& was = *pair.was;
  const std::string drop = fmt::format("DROP {} ", noun_of(work, was));
  const std::vector<std::string> changes = attribute_changes_of(work, pair);
  for (const std::string& change : changes)
    work.add(Phase::Types, fmt::format("ALTER TYPE {} {}", work.speller.name_of(was), change));
  if (!changes.empty()) return;
  if (work.changes.columns_copy_types) {
    work.add(Phase::Types, drop + work.speller.place_of(was, was.name));
  } else if (work.changes.rename_type.empty()) {
    work.refuse("change a type", was, nullptr, pair.now->where);
  } else {
    const std::string parked = fmt::format("being_replaced_{}", drops.size() + 1);
    work.add(Phase::Types, work.changes.rename_type, {.table = was, .has_old_name = true, .name = parked});
    drops.push_back(drop + work.speller.place_of(was, parked));
  }
  work.add(Phase::Types, work.speller.create_type(*pair.now, work.after));
}

void write_sequence_options(Work& work, const ObjectPair& pair) {
  const std::string options = spelling_of(pair.now->options.tokens);
  if (work.form_of(options) == work.form_of(spelling_of(pair.was->options.tokens))) return;
  if (options.empty() || !work.dialect.has(Ability::OwnedSequences)) {
    work.note(Cause::InputIgnored, subject_of(*pair.now), "The sequence's options differ, and are not migrated.",
              pair.now->where);
  } else {
    work.add(Phase::Types, fmt::format("ALTER SEQUENCE {} {}", work.speller.name_of(*pair.now), options));
  }
}

}  // namespace

void find_remade_types(Work& work) {
  for (ObjectPair& pair : work.pairs) {
    if (!pair.is_kept() || !pair.now->is_type()) continue;
    const bool takes_labels = pair.now->is(Object::Kind::Enum) && !work.changes.add_label.empty();
    if (takes_labels && only_gains_labels(*pair.was, *pair.now)) continue;
    const auto uses_remade = [&](const ColumnDefinition* column) {
      return column->user_type != nullptr && work.pair_of.contains(column->user_type) &&
             work.pair_of.at(column->user_type)->is_remade;
    };
    pair.is_remade = work.form_of(work.speller.create_type(*pair.was, work.before)) !=
                         work.form_of(work.speller.create_type(*pair.now, work.after)) ||
                     std::ranges::any_of(pair.now->live_columns(), uses_remade);
  }
}

void write_types(Work& work) {
  write_places(work);
  const std::array serials{serial_sequences_of(work, false), serial_sequences_of(work, true)};
  std::vector<std::string> replaced;
  for (const ObjectPair& pair : work.pairs) {
    if (is_table(pair)) continue;
    const std::string name = work.speller.name_of(pair.either());
    if (pair.was == nullptr) {
      if (!serials[0].contains(name)) work.add(Phase::Types, work.speller.create_type(*pair.now, work.after));
    } else if (pair.now == nullptr) {
      if (!serials[1].contains(name)) work.add(Phase::Tidy, fmt::format("DROP {} {}", noun_of(work, *pair.was), name));
    } else if (pair.is_remade) {
      remake_type(work, pair, replaced);
    } else if (pair.now->is(Object::Kind::Enum) && !work.changes.add_label.empty()) {
      add_labels(work, *pair.was, *pair.now);
    } else if (pair.now->is(Object::Kind::Sequence)) {
      write_sequence_options(work, pair);
    }
  }
  for (const std::string& drop : std::views::reverse(replaced)) work.add(Phase::Tidy, drop);
}

}  // namespace coremodels::sql::alter
