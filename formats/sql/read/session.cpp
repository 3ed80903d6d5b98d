#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/read/pieces.hpp"
#include "formats/sql/read/script.hpp"
#include "formats/sql/read/unread.hpp"

namespace coremodels::sql {
namespace {

// In which migration tools note what has run.
constexpr std::string_view kHistoryTables =
    "flyway_schema_history|schema_version|schema_migrations|goose_db_version|gorp_migrations|_prisma_migrations|"
    "__diesel_schema_migrations|_sqlx_migrations|__drizzle_migrations|atlas_schema_revisions|databasechangelog*";

}  // namespace

void Session::pass_over(Tokens tokens) const {
  // A ledger is posted and kept where a password must not be.
  const auto is_secret = [](const Token& token) {
    return token.is("password|identified|secret|connection|options|sp_addlinkedsrvlogin|sp_addlogin|sp_password");
  };
  const auto secret = std::find_if(tokens.begin(), tokens.end(), is_secret);
  const std::string excerpt =
      secret == tokens.end() ? excerpt_of(tokens) : excerpt_of({tokens.begin(), secret + 1}) + " …";
  catalog.pass_over(fmt::format("statement \"{}\"", excerpt), tokens[0].where);
}

Object* Session::create(Object::Kind kind, Cursor& cursor) {
  const bool may_exist = cursor.accept("if not exists");
  const QualifiedName name = cursor.qualified_name();
  if (!catalog.is_taken(name, kind)) {
    for (Part* drop : catalog.others.named("statement", subject_of(catalog, name))) {
      if (drop->form.starts_with("drop ")) catalog.others.drop(*drop, false);
    }
    return &catalog.create(kind, name);
  }
  if (!may_exist && !is_conditional && !fail(nullptr, fmt::format("'{}' is already there", name.spelled())))
    throw InputError(name.where, fmt::format("'{}' is defined a second time.", name.spelled()));
  catalog.pass_over(fmt::format("second definition of '{}'", name.spelled()), name.where);
  return nullptr;
}

bool Session::fail(const Object* table, std::string reason) {
  if (!is_migration) return false;
  if (!std::exchange(is_settled, true)) catalog.journal.note(Journal::Deed::Failed, {table, 0}, std::move(reason));
  return true;
}

Object* Session::find_table(const QualifiedName& name, bool needs) {
  if (Object* table = catalog.find_relation(name)) return table;
  const std::string identity = catalog.grammar().identity_of(name.name);
  if (catalog.temporary_tables.contains(identity) || matches_any(lower_case(name.name), kHistoryTables) ||
      (is_migration && !needs && find_other_relation(catalog, name) == nullptr)) {
    is_settled = true;
  } else if (catalog.has_schema(name.scope) && find_other_relation(catalog, name) == nullptr &&
             !matches_any(identity, catalog.grammar().dialect->names.system_tables)) {
    fail(nullptr, fmt::format("there is no table '{}'", name.spelled()));
  }
  return nullptr;
}

bool Session::lacks_column(const Object& table, const std::string& name) {
  return !table.has_unknown_columns && !table.column_named.contains(catalog.grammar().identity_of(name)) &&
         fail(&table, fmt::format("'{}' has no column '{}'", table.name, name));
}

void Session::add_constraint(Object& table, Constraint constraint) {
  if (is_migration) {
    for (const KeyPart& part : constraint.parts) {
      if (!part.name.empty()) lacks_column(table, part.name);
    }
    const bool needs_target = constraint.is(Constraint::Kind::Foreign) && !catalog.has_unknown_parts &&
                              !catalog.grammar().has(Syntax::ReferencesByName);
    const Object* target = needs_target ? find_table(constraint.target_name) : nullptr;
    for (const KeyPart& part : target != nullptr ? constraint.target_parts : std::vector<KeyPart>())
      lacks_column(*target, part.name);
  }
  catalog.add_constraint(table, std::move(constraint));
}

}  // namespace coremodels::sql
