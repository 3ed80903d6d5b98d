#include "formats/sql/alter/work.hpp"

#include <fmt/args.h>
#include <fmt/core.h>

#include "core/model/estate.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/compare/expressions.hpp"
#include "formats/sql/read/database.hpp"
#include "formats/sql/read/pieces.hpp"

namespace coremodels::sql {
namespace alter {

std::string subject_of(const Object& table, const ColumnDefinition* column) {
  const std::string owner = (table.scope.empty() ? "" : subject_part(table.scope) + ".") + subject_part(table.name);
  return column != nullptr ? field_subject(owner, column->name) : owner;
}

std::vector<const Object*> objects_of(const Catalog& catalog) {
  std::vector<const Object*> objects;
  for (const Object& object : catalog.objects()) {
    if (!object.is_dropped) objects.push_back(&object);
  }
  return objects;
}

Work::Work(const MigrationRequest& asked) : request(asked) {}

std::string Work::spell(std::string_view spelling, const Subject& subject) const {
  const Object& table = subject.table;
  const std::string quoted = subject.has_old_name ? speller.place_of(table, table.name) : speller.name_of(table);
  const std::string column = subject.column == nullptr ? ""
                             : subject.has_old_name    ? subject.column->name
                                                       : speller.plain_name_of(*subject.column);
  const Object& named = subject.has_old_name ? table : pair_of.at(&table)->either();
  std::map<std::string, std::string> arguments = subject.more;
  arguments.insert({{"table", quoted},
                    {"table_text", speller.literal(quoted)},
                    {"scope_text", speller.literal(named.scope.empty() ? dialect.names.default_schema : named.scope)},
                    {"bare_table_text", speller.literal(named.name)},
                    {"column", dialect.quote(column)},
                    {"column_text", speller.literal(column)},
                    {"path_text", speller.literal(quoted + "." + dialect.quote(column))},
                    {"name", dialect.quote(subject.name)},
                    {"name_text", speller.literal(subject.name)},
                    {"place", speller.place_of(table, subject.name)}});
  fmt::dynamic_format_arg_store<fmt::format_context> store;
  for (const auto& [key, value] : arguments) store.push_back(fmt::arg(key.c_str(), value));
  return fmt::vformat(spelling, store);
}

const std::string& Work::add(Phase phase, std::string statement) {
  while (statement.ends_with('\n') || statement.ends_with(';')) statement.pop_back();
  return phases_[static_cast<std::size_t>(phase)].emplace_back(statement + ";");
}

const std::string& Work::add(Phase phase, std::string_view spelling, const Subject& subject) {
  return add(phase, spell(spelling, subject));
}

void Work::add_once(Phase phase, std::string_view spelling, const Subject& subject) {
  std::string statement = spell(spelling, subject);
  if (!statement.empty() && said_once_.insert(statement).second) add(phase, std::move(statement));
}

void Work::destroy(const Object& table, const ColumnDefinition* column, const std::string& statement) {
  result_.destructive.push_back({subject_of(table, column), statement});
}

void Work::note(Cause cause, std::string path, std::string explanation, Span where) {
  result_.lossiness.push_back({cause, std::move(path), std::move(explanation), where.position()});
}

void Work::refuse(std::string_view change, const Object& table, const ColumnDefinition* column, Span where) const {
  const std::string message =
      fmt::format("{}: {} cannot {} in place. Make a new table and copy the rows, or leave that as it was.",
                  subject_of(table, column), dialect.title, change);
  throw where.source != nullptr && !where.source->name().empty() ? InputError(where, message) : InputError(message);
}

bool Work::lacks_routine(const Snippet& snippet, const Object& table) {
  const std::string name = grammar.identity_of(snippet.missing);
  const auto has_it = [&](const Catalog& catalog) {
    return std::ranges::any_of(catalog.others.all(), [&](const Part& part) {
      return !part.is_gone && !is_relation(part.noun) && (part.subject == name || part.subject.ends_with("." + name));
    });
  };
  if (name.empty() || has_it(before) || !has_it(after)) return false;
  note(Cause::ConstraintDropped, subject_of(table),
       fmt::format("\"{}\" is left out: it needs '{}', which is not migrated.", excerpt_of(snippet.tokens),
                   snippet.missing),
       snippet.where());
  return true;
}

std::string Work::form_of(const std::string& sql) const { return sql.empty() ? sql : StoredSql(sql, grammar).form(); }

const Schema& Work::model_of(bool is_new) {
  std::optional<Schema>& model = models_[is_new ? 1 : 0];
  if (model) return *model;
  const Catalog& catalog = is_new ? after : before;
  model = schema_of(catalog);
  std::map<std::pair<std::string_view, std::string_view>, const Type*> types;
  for (const Type& type : model->types) {
    if (!type.anonymous) types[{type.scope, type.name}] = &type;
  }
  for (const Object* table : objects_of(catalog)) {
    const auto type = types.find({table->scope, table->name});
    const std::vector<const ColumnDefinition*> columns = table->live_columns();
    if (type == types.end() || type->second->elements.size() != columns.size()) continue;
    for (std::size_t at = 0; at < columns.size(); ++at) elements_[columns[at]] = &type->second->elements[at];
  }
  return *model;
}

const Element* Work::element_of(const ColumnDefinition& column) {
  model_of(false);
  model_of(true);
  const auto found = elements_.find(&column);
  return found != elements_.end() ? found->second : nullptr;
}

Migration Work::finish() {
  const bool rebuilds = std::ranges::any_of(
      pairs, [](const ObjectPair& pair) { return is_table(pair) && (pair.is_remade || pair.now == nullptr); });
  // A batch is compiled before any of it runs.
  const char* end = dialect.has(Lexeme::GoBatches) ? "\nGO\n" : "\n";
  std::vector<std::string> sections;
  for (const std::deque<std::string>& phase : phases_) {
    if (!phase.empty()) sections.push_back(join({phase.begin(), phase.end()}, end) + end);
  }
  if (rebuilds && !changes.begin.empty()) {
    sections.insert(sections.begin(), std::string(changes.begin) + ";\n");
    sections.push_back(std::string(changes.commit) + ";\n");
  }
  result_.script = sections.empty() ? "-- The tables are the same.\n" : join(sections, "\n");
  return std::move(result_);
}

}  // namespace alter

Migration write_migration(const MigrationRequest& request) {
  alter::Work work(request);
  pair_objects(work);
  find_remade_types(work);
  find_retyped_columns(work);
  find_remade_tables(work);
  write_renames(work);
  write_types(work);
  write_constraints(work);
  write_tables(work);
  write_views(work);
  return work.finish();
}

}  // namespace coremodels::sql
