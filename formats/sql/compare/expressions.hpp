#pragma once

#include <string>
#include <vector>

#include "core/text/value.hpp"
#include "formats/sql/read/expression.hpp"

// Expressions by their meaning, however a script or its server spells them.
namespace coremodels::sql {

// The SQL that a native fact holds, as tokens again.
class StoredSql {
 public:
  // `sql` is a list of pieces, or text.
  StoredSql(const Value& sql, const Grammar& grammar);

  Tokens tokens() const { return tokens_; }
  Cursor cursor() const { return {tokens_, grammar_, {}}; }
  // With BETWEEN, IN and NOT spelled out, operands in one order, and no cast that changes no value.
  Expression expression() const;
  // For what is no single expression, such as the clauses of an index.
  std::string form() const;

 private:
  Grammar grammar_;
  Source source_;
  std::vector<Token> tokens_;
};

Expression normal_expression(Tokens tokens, const Grammar& grammar);
// Of a normal expression.
std::string form_of(const Expression& expression);
std::vector<Expression> conjuncts_of(Expression condition);
// Without quotes, schema and spaces, in lower case.
std::string plain_type_name(std::string_view name);

}  // namespace coremodels::sql
