#include "formats/sql/read/statements.hpp"

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"

namespace coremodels::sql {
namespace {

using Kind = Token::Kind;

constexpr std::size_t kLongestHead = 24;  // CREATE ALGORITHM = x DEFINER = y @ z SQL SECURITY DEFINER VIEW a . b
constexpr std::string_view kRoutines = "function|procedure|proc|trigger|event";
constexpr std::string_view kOtherObjects =
    "table|index|view|type|domain|sequence|schema|database|extension|collation|rule|aggregate|operator|policy|role|"
    "user|publication|subscription|statistics|server|cast|language|synonym|scheme|privileges|tablespace|search";

bool names_kind(const Statement& statement, const Token& token, const Dialect& dialect) {
  const std::vector<Token>& head = statement.tokens;
  return statement.kind_at == 0 && !head.empty() && head.size() < kLongestHead && head[0].is("create|alter|drop") &&
         !head.back().is("=|@") &&
         (token.is(kOtherObjects) || token.is(kRoutines) || token.is(dialect.words.other_objects));
}

// Those of `ARRAY<T>`, each within one pair of brackets. One that is never closed compares.
void pair_angles(std::vector<Token>& tokens) {
  std::vector<std::size_t> open;
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.is("select") && tokens[at - 1].is("as|(")) return;  // a query's reader tells them itself
    if (token.is("(|[") && !open.empty()) at += std::max(token.width, 1U) - 1;
    if (token.is(")|]")) open.clear();
    if (token.is("<") && tokens[at - 1].is("array|struct|map|range") && at + 1 < tokens.size() &&
        tokens[at + 1].is_name())
      open.push_back(at);
    if (!token.is(">") || open.empty()) continue;
    tokens[open.back()].width = static_cast<std::uint32_t>(at - open.back() + 1);
    open.pop_back();
  }
}

}  // namespace

void pair_brackets(std::vector<Token>& tokens) {
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is(Kind::Symbol)) continue;
    while (!open.empty() && tokens[open.back()].is("{") && tokens[at].is(")|]")) open.pop_back();
    if (tokens[at].is("(|[|{")) {
      tokens[at].width = tokens[at].is("{") ? 1 : 0;
      open.push_back(at);
    } else if (!open.empty() && tokens[at].is(tokens[open.back()].is("(")   ? ")"
                                              : tokens[open.back()].is("[") ? "]"
                                                                            : "}")) {
      tokens[open.back()].width = static_cast<std::uint32_t>(at - open.back() + 1);
      open.pop_back();
    }
  }
}

std::vector<Token> tokens_in(const Source& text, const Dialect& dialect, Span where) {
  std::vector<Token> tokens;
  try {
    Lexer lexer(text, &dialect);
    for (Token token = lexer.next(); !token.is(Kind::End); token = lexer.next())
      tokens.emplace_back(token).where = where;
  } catch (const InputError& error) {
    throw InputError(where, error.what());
  }
  pair_brackets(tokens);
  return tokens;
}

bool Statements::read(Statement& statement) {
  while (current_.is(";") || current_.is(Kind::BatchEnd)) advance();
  if (current_.is(Kind::End)) return false;
  statement.tokens.clear();
  statement.kind_at = 0;
  if (current_.is("source") && dialect_.has(Lexeme::DelimiterCommand)) current_ = lexer_.extend_to_line_end(current_);
  if (current_.is(Kind::Command)) {
    statement.tokens.push_back(current_);
    const std::string line = lower_case(current_.text);
    if (line.starts_with("\\copy") && line.find("from stdin") != std::string::npos) lexer_.skip_rows();
    advance();
  } else {
    read_plain(statement);
  }
  statement.end = current_.is(Kind::End) ? previous_.where : current_.where;
  statement.runs_on = !is_at_end() && !current_.is(";");
  pair_brackets(statement.tokens);
  if (dialect_.has(Lexeme::AngleTypes) && statement.kind_at > 0 && statement.tokens[statement.kind_at].is("table"))
    pair_angles(statement.tokens);
  return true;
}

bool Statements::is_at_end() const {
  return current_.is(Kind::End) || current_.is(Kind::BatchEnd) || current_.is(Kind::Command);
}

void Statements::read_plain(Statement& statement) {
  const bool is_data = !keeps_rows_ && current_.is("insert|replace|values");
  const bool is_copy = current_.is("copy");
  bool has_rows = false;
  bool is_rule = false;  // it may hold several statements in parentheses
  std::ptrdiff_t depth = 0;
  do {
    if (names_kind(statement, current_, dialect_)) {
      statement.kind_at = statement.tokens.size();
      is_rule = current_.is("rule");
      if (current_.is(kRoutines) && !statement.tokens[0].is("drop")) return read_routine(statement);
    }
    if (current_.is("(|case") && ++depth > kMaxDepth) refuse_nesting(current_.where);
    if (current_.is(")") || (depth > 0 && current_.is("end") && !previous_.is("row|(|,"))) --depth;
    has_rows |= is_copy && current_.is("stdin");
    if (!is_data || statement.tokens.size() < kLongestHead) statement.tokens.push_back(current_);
    advance();
  } while (!is_at_end() && (!current_.is(";") || (is_rule && depth > 0)) &&
           !starts_another(depth > 0 || continues_view(statement)) && (depth > 0 || !starts_body(statement)));
  if (has_rows) lexer_.skip_rows();
}

// A routine runs to the end of its batch, or where there are none, to the `;` outside all of its blocks.
void Statements::read_routine(Statement& statement) {
  const bool fills_batch = dialect_.has(Lexeme::GoBatches) ? lexer_.has_batch_end_ahead() : lexer_.has_own_delimiter();
  std::ptrdiff_t depth = 0;
  while (!is_at_end() && (fills_batch || depth > 0 || !(current_.is(";") || starts_another(true)))) {
    statement.tokens.push_back(current_);
    const bool is_field = previous_.is(".");
    const bool opens_case = current_.is("case") && !previous_.is("end");
    advance();
    if (is_field) continue;
    const bool opens_block =
        dialect_.has(Syntax::BeginAtomic) ? current_.is("atomic") : !current_.is("tran|transaction");
    if (opens_case || (previous_.is("begin") && opens_block)) ++depth;
    if (previous_.is("end") && !current_.is(dialect_.words.block_ends)) --depth;
  }
}

// The SELECT after its common table expressions.
bool Statements::continues_view(const Statement& statement) const {
  return current_.is("select") && previous_.is(")") && statement.tokens[statement.kind_at].is("view");
}

// In a warehouse's script, no `;` comes between BEGIN, THEN or DO and the first statement under it.
bool Statements::starts_body(const Statement& statement) const {
  return statement.tokens[0].is("begin|if|elseif|else|while|for|loop|repeat|exception|when|declare") &&
         previous_.is("begin|atomic|then|else|do|loop|repeat") &&
         current_.is(
             "alter|drop|rename|truncate|insert|update|delete|merge|select|execute|call|undrop|begin|if|while|for");
}

bool Statements::starts_another(bool is_nested) const {
  const bool may_lack_terminator = !is_nested && (is_block_ || dialect_.has(Syntax::OptionalSemicolons));
  if (!current_.is(Kind::Word) || !(may_lack_terminator || current_.is("create"))) return false;
  if (previous_.is("grant|revoke|deny|show|for|bulk|,|.")) return false;
  return current_.is("create") || (is_block_ ? previous_.is("begin|then|else|loop") : starts_unterminated());
}

bool Statements::starts_unterminated() const {
  const auto next = [this] { return Lexer(lexer_).next(); };
  if (current_.is("alter|drop")) return !previous_.is("or") && !next().is("column|constraint|period");
  if (current_.is("if"))
    return !previous_.is(kOtherObjects) && !previous_.is(kRoutines) && !previous_.is("column|constraint");
  if (current_.is("set")) return !previous_.is("delete|update") && !next().is("(");
  if (current_.is("select") && previous_.is("union|all|except|intersect")) return false;
  if (current_.is("update|delete|select|end")) return !previous_.is("on|as|row");
  return current_.is(
      "exec|execute|insert|merge|truncate|bulk|print|raiserror|use|declare|grant|revoke|deny|begin|commit|rollback|"
      "else|while|return|dbcc");
}

}  // namespace coremodels::sql
