#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/sql/read/lexer.hpp"

namespace coremodels::sql {

// How a script is read.
struct Grammar {
  const Dialect* dialect = &kStandard;
  bool is_settled = true;  // otherwise several servers would take the script, and it is read as standard SQL

  bool has(auto trait) const { return dialect->has(trait); }
  // The name that the token stands for, as the server would store it.
  std::string name_of(const Token& token) const;
  // Equal for two names of one thing.
  std::string identity_of(std::string_view name) const;
};

struct QualifiedName {
  std::string scope;  // empty if none is given
  std::string name;
  Span where{};
  std::string database{};  // where the dialect keeps it

  std::string spelled() const { return scope.empty() ? name : scope + "." + name; }
};

// Reads through tokens. A pattern is words and symbols in lower case with spaces between them, where `a|b` is either,
// `@` is any name, string or number, and `()` is a pair of parentheses with all that is in it.
class Cursor {
 public:
  Cursor(Tokens tokens, Grammar grammar, Span end) : tokens_(tokens), grammar_(grammar), end_{.where = end} {}

  const Grammar& grammar() const { return grammar_; }
  const Dialect& dialect() const { return *grammar_.dialect; }
  const Token& peek(std::size_t ahead = 0) const { return at_ + ahead < tokens_.size() ? tokens_[at_ + ahead] : end_; }
  bool is_done() const { return at_ >= tokens_.size(); }
  bool at(std::string_view pattern) const { return size_of(pattern) > 0; }
  bool accept(std::string_view pattern);
  bool accept_any(std::span<const std::string_view> patterns) {
    return std::any_of(patterns.begin(), patterns.end(), [&](std::string_view one) { return accept(one); });
  }
  void expect(std::string_view pattern);
  void expect_end(std::string_view wanted) const;
  [[noreturn]] void refuse(std::string_view wanted) const;

  // One token, or a pair of brackets with all that is in it.
  const Token& skip();
  // Passes tokens up to the pattern, or to the end.
  Tokens take_until(std::string_view pattern);
  Tokens take_rest() { return take_until(""); }
  std::size_t mark() const { return at_; }
  Tokens since(std::size_t mark) const { return tokens_.subspan(mark, at_ - mark); }

  // What is inside the brackets that come next.
  Cursor group();
  // The rest, cut at each comma.
  std::vector<Cursor> items();
  bool at_name() const;
  std::string name();
  QualifiedName qualified_name();
  std::vector<std::string> dotted_name();
  std::vector<std::string> names_in_group();
  std::string text();

 private:
  std::vector<std::string> path();
  std::size_t size_of(std::string_view pattern) const;
  std::size_t size_of_one(std::string_view wanted, std::size_t ahead) const;

  Tokens tokens_;
  Grammar grammar_;
  Token end_;
  std::size_t at_ = 0;
};

}  // namespace coremodels::sql
