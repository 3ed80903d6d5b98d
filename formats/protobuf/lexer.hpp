#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/text/source.hpp"

namespace coremodels::protobuf {

struct Token {
  enum class Kind : std::uint8_t { Word, Number, String, Symbol, End };

  Kind kind = Kind::End;
  std::string_view text;  // a string keeps its quotes and escapes
  Span where;
};

struct Comment {
  enum class Place : std::uint8_t { Leading, Trailing, Detached };  // as protoc assigns them

  std::string text;
  Span where;
  Place place = Place::Detached;
};

class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(source), text_(source.text()) { advance(); }

  const Token& peek() const { return token_; }
  Token next();
  bool accept(std::string_view text);
  Token expect(std::string_view text);
  Token expect(Token::Kind kind, std::string_view what);
  [[noreturn]] void fail(std::string_view expected) const;

  // The comments passed so far that no one has taken.
  std::vector<Comment>& comments() { return comments_; }

 private:
  void advance();
  void skip_space_and_comments();
  std::string read_line_comment();
  std::string read_block_comment();
  void skip_string();
  Span here() const { return {&source_, at_}; }

  const Source& source_;
  std::string_view text_;
  std::size_t at_ = 0;
  Token token_;
  std::vector<Comment> comments_;
};

// The text of a string token. An escape that is not of a quote or backslash stays as it is spelled.
std::string unquoted(std::string_view literal);
// An option's value as its tokens: the bytes of strings, with each escape worked out, or any other as it is.
std::string text_of_constant(const std::string& tokens);
std::string string_literal(std::string_view text);

}  // namespace coremodels::protobuf
