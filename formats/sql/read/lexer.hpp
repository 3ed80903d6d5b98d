#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/text/source.hpp"
#include "core/text/strings.hpp"
#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::sql {

struct Token {
  enum class Kind : std::uint8_t {
    End,
    Word,
    Name,  // in quotes
    Text,
    Bits,  // X'1f', 0x1f, B'01'
    Number,
    Symbol,
    Command,   // a line for the client: `\connect`, `:setvar`, `DELIMITER`; or the part of a migration that undoes it
    BatchEnd,  // `GO`, or what `DELIMITER` chose
  };

  bool is(Kind wanted) const { return kind == wanted; }
  // Whether it is one of these words or symbols, given in lower case with `|` between them.
  bool is(std::string_view choices) const {
    if (kind != Kind::Word && kind != Kind::Symbol && kind != Kind::Number) return false;
    // Most questions are about one symbol, and the compiler sees which.
    if (choices.size() == 1) return text.size() == 1 && to_lower(text[0]) == choices[0] && choices[0] != '|';
    return is_among(choices);
  }
  bool is_among(std::string_view choices) const;  // whatever its kind
  bool is_name() const { return kind == Kind::Word || kind == Kind::Name; }

  Kind kind = Kind::End;
  bool follows_space = false;
  std::uint32_t width = 1;  // of an opening bracket: the tokens from it to its closing one, or 0 if it has none
  std::string_view text{};
  Span where{};
};

using Tokens = std::span<const Token>;

inline bool has_word(Tokens tokens, std::string_view words) {
  return std::any_of(tokens.begin(), tokens.end(), [&](const Token& token) { return token.is(words); });
}
// What a string or a quoted name says.
std::string content_of(const Token& token, const Dialect& dialect);
// The tokens on one line, without the comments between them.
std::string spelling_of(Tokens tokens);

class Lexer {
 public:
  // With no dialect, the quotes and comments of all are taken.
  Lexer(const Source& source, const Dialect* dialect) : Lexer(source, dialect, source.text()) {}
  Lexer(const Source& source, const Dialect* dialect, std::string_view part)
      : source_(&source), dialect_(dialect), rest_(part) {}

  Token next();
  // Passes the rows that follow `COPY ... FROM stdin`.
  void skip_rows();
  // The command with the rest of its line.
  Token extend_to_line_end(Token command);
  bool has_own_delimiter() const { return !delimiter_.empty(); }
  bool has_batch_end_ahead();
  // The last kind of comment that it has met and not every dialect has. Backslashes are escapes from then on.
  std::optional<Lexeme> odd_comment() const { return odd_comment_; }

 private:
  bool has(Lexeme lexeme) const { return dialect_ != nullptr && dialect_->has(lexeme); }
  bool may_have(Lexeme lexeme) const { return dialect_ == nullptr || dialect_->has(lexeme); }
  std::size_t plain_size() const;
  bool skip_space();
  bool skip_comment();
  void skip_block_comment();
  std::string_view text_before() const;
  bool starts_line() const;
  std::string_view line() const { return rest_.substr(0, rest_.find_first_of("\r\n")); }
  Token take(Token::Kind kind, std::size_t size);
  std::optional<Token> client_line();
  std::optional<Token> quotation();
  std::optional<Token> prefixed_text();
  Token quoted(Token::Kind kind, std::size_t open, char close, bool has_escapes);
  std::size_t dollar_tag_size() const;
  std::size_t word_size() const;
  Token number();
  Span here() const { return {source_, static_cast<std::size_t>(rest_.data() - source_->text().data())}; }

  const Source* source_;
  const Dialect* dialect_;
  std::string_view rest_;
  std::string_view delimiter_;
  bool in_versioned_comment_ = false;
  std::optional<Lexeme> odd_comment_;
  bool has_ansi_quotes_ = false;  // under which MySQL's double quotes hold a name
  std::optional<std::size_t> last_batch_end_;
};

}  // namespace coremodels::sql
