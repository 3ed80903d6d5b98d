#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "core/text/source.hpp"

namespace coremodels::shex {

// One comment, or a run of comment lines, without the marks.
struct Comment {
  std::string text;
  Span where;
  bool is_used = false;
};

struct Token {
  enum class Kind : std::uint8_t { End, Mark, Word, Iri, Name, Blank, String, Number, Regex, Language, Range };

  Kind kind = Kind::End;
  std::string text;    // with escapes resolved; a Range is what stands between the braces
  std::string suffix;  // the language of a String, the flags of a Regex
  Span where;
  std::size_t size = 0;
  bool starts_paragraph = false;  // a blank line or a line of comment comes before it
  Comment* above = nullptr;       // on the lines just before it
  Comment* after = nullptr;       // next on its own line
};

class Lexer {
 public:
  explicit Lexer(const Source& source) : source_(source), text_(source.text()) {}

  Token next();
  // The body of a semantic action, if `{` comes next. Only the parser knows that one may.
  std::optional<std::string> code();
  std::deque<Comment>& comments() { return comments_; }

 private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  bool skip(std::string_view wanted);
  std::string_view skip_while(bool (*wanted)(char));
  [[noreturn]] void fail(std::size_t offset, const std::string& message) const;

  void skip_blanks();
  void skip_gap(Token& token);
  std::optional<std::string> read_comment();
  void scan(Token& token);
  void scan_iri(Token& token);
  void scan_name(Token& token);
  void scan_local_name(std::string& name);
  void scan_string(Token& token);
  void scan_regex(Token& token);
  bool scan_number(Token& token);
  bool scan_range(Token& token);
  std::string scan_language();
  bool scan_code_point(std::string& text);

  const Source& source_;
  std::string_view text_;
  std::size_t at_ = 0;
  std::deque<Comment> comments_;
};

}  // namespace coremodels::shex
