#include "formats/sql/write/pieces.hpp"

#include <fmt/core.h>

#include "core/text/strings.hpp"

namespace coremodels::sql {

std::optional<std::string> Pieces::text(const Value& pieces, const Table& table, const Column* subject) {
  std::string sql;
  for (const Value& stored : pieces.items()) {
    const native::Piece piece{stored};
    if (stored.is_string()) {
      sql += stored.text();
    } else if (!piece.truth().is_null()) {
      sql += layout_.dialect.literals.truths[piece.truth().is_true() ? 1 : 0];
    } else if (!piece.sequence().is_null()) {
      const std::string& scope = piece.scope().text();
      const bool is_owned = piece.owned().is_true() && table.is_table && scope == table.scope;
      scopes.insert(scope);
      sql += sequence(layout_.dialect.quote(scope, piece.sequence().text()), piece.options().text(), table,
                      is_owned ? subject : nullptr);
    } else {
      const std::string& wanted = piece.column().text();
      const Column* column = table.column(wanted);
      if (column == nullptr) column = subject;
      if (column == nullptr) return std::nullopt;
      sql += column->plain_name == wanted && piece.word().is_string() ? piece.word().text() : column->name;
    }
  }
  return sql;
}

std::string Pieces::counter_for(const Table& table, const Column& column) {
  const std::string name = layout_.claim_name(table, fmt::format("{}_{}_seq", table.plain_name, column.plain_name), {});
  const std::string scope = table.scope.empty() ? "" : layout_.dialect.quote(table.scope) + ".";
  return fmt::format("nextval({})", sequence(scope + name, "", table, &column));
}

std::string Pieces::sequence(const std::string& name, const std::string& options, const Table& table,
                             const Column* owner) {
  if (created_.insert(name).second) {
    creations.push_back(fmt::format("CREATE SEQUENCE {}{};\n", name, spaced(options)));
    if (owner != nullptr && layout_.dialect.has(Ability::OwnedSequences)) {
      ownerships.push_back(fmt::format("ALTER SEQUENCE {} OWNED BY {}.{};\n", name, table.name, owner->name));
    }
  }
  return layout_.dialect.has(Syntax::SequenceNamesAsText) ? enclose(name, '\'', '\'') : name;
}

}  // namespace coremodels::sql
