#pragma once

#include <vector>

#include "formats/sql/read/lexer.hpp"

namespace coremodels::sql {

struct Statement {
  std::vector<Token> tokens;  // of rows of data, perhaps only the first few
  std::size_t kind_at = 0;    // after CREATE, ALTER or DROP: the word for the kind of object; 0 if there is none
  Span end{};
  bool runs_on = false;  // the next starts with nothing between them
};

// Gives each opening bracket its width.
void pair_brackets(std::vector<Token>& tokens);

// Of SQL that stands in a string, each located at `where`.
std::vector<Token> tokens_in(const Source& text, const Dialect& dialect, Span where);

// Cuts a script into statements, which in SQL Server need nothing between them.
class Statements {
 public:
  // In the body of a procedural block, a statement also starts after BEGIN, THEN or ELSE.
  Statements(Lexer lexer, const Dialect& dialect, bool is_block, bool keeps_rows)
      : lexer_(lexer), dialect_(dialect), is_block_(is_block), keeps_rows_(keeps_rows), current_(lexer_.next()) {}

  // False at the end of the script.
  bool read(Statement& statement);

 private:
  void advance() { previous_ = std::exchange(current_, lexer_.next()); }
  bool is_at_end() const;
  bool continues_view(const Statement& statement) const;
  bool starts_body(const Statement& statement) const;
  bool starts_another(bool is_nested) const;
  bool starts_unterminated() const;
  void read_plain(Statement& statement);
  void read_routine(Statement& statement);

  Lexer lexer_;
  const Dialect& dialect_;
  bool is_block_;
  bool keeps_rows_;
  Token previous_;
  Token current_;
};

}  // namespace coremodels::sql
