#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/text/value.hpp"

namespace coremodels::avro {

class IdlLexer {
 public:
  enum class Kind : std::uint8_t { Word, Number, String, Symbol, End };
  struct Token {
    Kind kind = Kind::End;
    std::string_view text;  // a word keeps its backticks, and so is then no keyword
    Span where;
    std::string doc;  // of the `/** */` before it
  };

  explicit IdlLexer(const Source& source) : source_(source), text_(source.text()) { advance(); }

  const Token& peek() const { return token_; }
  Token next();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  [[noreturn]] void fail(std::string_view expected) const;

  // Each of these takes one, as a located value.
  Value name();
  Value json();

 private:
  void advance();
  std::string skip_space_and_comments();
  Value number();
  Value string();

  const Source& source_;
  std::string_view text_;
  std::size_t at_ = 0;
  Token token_;
  int depth_ = 0;
};

}  // namespace coremodels::avro
