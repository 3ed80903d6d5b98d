#include "formats/sql/read/lexer.hpp"

#include <array>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels::sql {
namespace {

using enum Lexeme;
using Kind = Token::Kind;
constexpr std::size_t kNone = std::string_view::npos;

constexpr auto kLongSymbols =
    std::to_array<std::string_view>({"!~~*", "!~~", "~~*", "!~*", "->>", "#>>", "<=>", "&&", "!~", "::",
                                     "<=",   ">=",  "<>",  "!=",  "<@",  "@>",  "||",  "~*", "~~", "->"});

bool equals_lowered(std::string_view text, std::string_view lower) {
  return std::equal(text.begin(), text.end(), lower.begin(), lower.end(),
                    [](char one, char other) { return to_lower(one) == other; });
}

bool starts_with_word(std::string_view text, std::string_view lower) {
  return equals_lowered(text.substr(0, lower.size()), lower) &&
         (text.size() == lower.size() || !is_word_character(text[lower.size()]));
}

bool ends_with_word(std::string_view text, std::string_view lower) {
  return text.size() >= lower.size() && equals_lowered(text.substr(text.size() - lower.size()), lower);
}

bool is_go(std::string_view line) {
  if (!starts_with_word(line, "go")) return false;
  const std::size_t more = line.find_first_not_of("0123456789; \t\r", 2);
  return more == kNone || line.substr(more).starts_with("--");
}

// goose, sql-migrate and dbmate keep a migration and its undoing in one file.
bool marks_migration(std::string_view line, std::string_view direction) {
  constexpr std::size_t kLongest = 40;
  const std::string words = lower_case(trim(line.substr(2, kLongest)));
  for (const std::string_view tool : {"+goose ", "+migrate ", "migrate:"}) {
    if (words.starts_with(tool)) return starts_with_word(std::string_view(words).substr(tool.size()), direction);
  }
  return false;
}

// The next line break that `start` follows.
std::size_t break_before(std::string_view text, std::string_view start, std::size_t from = 0) {
  std::size_t at = text.find(start, from + 1);
  while (at != kNone && !is_line_break(text[at - 1])) at = text.find(start, at + 1);
  return at == kNone ? kNone : at - 1;
}

// The size of the part of a migration that undoes it, if that is how the text starts.
std::size_t undoing_size(std::string_view text) {
  if (!text.starts_with("--") || !marks_migration(text, "down")) return 0;
  std::size_t end = break_before(text, "--");
  while (end != kNone && !marks_migration(text.substr(end + 1), "up")) end = break_before(text, "--", end + 1);
  return std::min(end, text.size());
}

}  // namespace

// Only where the first letter stands can a choice start.
bool Token::is_among(std::string_view choices) const {
  if (text.empty() || text[0] == '|') return false;
  const char first = to_lower(text[0]);
  for (std::size_t at = choices.find(first); at != kNone; at = choices.find(first, at + 1)) {
    const std::size_t end = at + text.size();
    if (end > choices.size()) break;
    const bool is_whole = (at == 0 || choices[at - 1] == '|') && (end == choices.size() || choices[end] == '|');
    if (is_whole && equals_lowered(text, choices.substr(at, text.size()))) return true;
  }
  return false;
}

std::string spelling_of(Tokens tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.follows_space && !text.empty()) text += ' ';
    text += token.text;
  }
  if (text.find('\r') == kNone) return text;
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

Token Lexer::next() {
  const bool follows_space = skip_space();
  Token token = [&] {
    if (rest_.empty()) return take(Kind::End, 0);
    if (has_own_delimiter() && rest_.starts_with(delimiter_)) return take(Kind::BatchEnd, delimiter_.size());
    if (const std::size_t size = plain_size(); size > 0)
      return take(is_letter(rest_[0]) ? Kind::Word : Kind::Symbol, size);
    if (const std::optional<Token> command = client_line()) return *command;
    if (const std::optional<Token> text = quotation()) return *text;
    if (is_digit(rest_[0]) || (rest_.size() > 1 && rest_[0] == '.' && is_digit(rest_[1]))) return number();
    if (const std::size_t size = word_size(); size > 0) return take(Kind::Word, size);
    for (const std::string_view symbol : kLongSymbols) {
      if (rest_.starts_with(symbol)) return take(Kind::Symbol, symbol.size());
    }
    return take(Kind::Symbol, 1);
  }();
  token.follows_space = follows_space;
  return token;
}

// Most tokens are a comma, a bracket, or a word that no dialect takes for the start of anything else.
std::size_t Lexer::plain_size() const {
  const char first = rest_[0];
  if (first == ',' || first == '(' || first == ')') return 1;
  if (!is_letter(first) || has_own_delimiter()) return 0;
  std::size_t size = 1;
  while (size < rest_.size() && is_word_character(rest_[size])) ++size;
  const char next = size < rest_.size() ? rest_[size] : '\0';
  if (next == ',' || next == '.' || next == '(' || next == ')') return size;
  return next == ' ' && !starts_line() ? size : 0;
}

Token Lexer::take(Kind kind, std::size_t size) {
  const Token token{.kind = kind, .text = rest_.substr(0, size), .where = here()};
  rest_.remove_prefix(token.text.size());
  return token;
}

bool Lexer::skip_space() {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";  // files that were joined have one in the middle
  const std::size_t before = rest_.size();
  while (!rest_.empty() && !is_word_character(rest_[0])) {
    if (is_space(rest_[0])) {
      rest_.remove_prefix(1);
    } else if (rest_.starts_with(kByteOrderMark)) {
      rest_.remove_prefix(kByteOrderMark.size());
    } else if (!skip_comment()) {
      break;
    }
  }
  return rest_.size() != before;
}

bool Lexer::skip_comment() {
  if (rest_.starts_with("--") && marks_migration(rest_, "down")) return false;
  const bool is_hash = rest_[0] == '#' && (has(HashComments) || (dialect_ == nullptr && starts_line()));
  const bool is_slashes = rest_.starts_with("//") &&
                          (has(SlashComments) ? !text_before().ends_with(':') : dialect_ == nullptr && starts_line());
  if (is_hash || is_slashes || rest_.starts_with("--")) {
    if (is_hash) odd_comment_ = HashComments;
    rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
  } else if (in_versioned_comment_ && rest_.starts_with("*/")) {
    in_versioned_comment_ = false;
    rest_.remove_prefix(2);
  } else if (rest_.starts_with("/*")) {
    skip_block_comment();
  } else {
    return false;
  }
  return true;
}

void Lexer::skip_block_comment() {
  constexpr std::size_t kLongestOpening = std::string_view("/*!80016").size();
  const std::size_t opening = rest_.find_first_not_of("0123456789", 3);
  if (may_have(VersionedComments) && rest_.starts_with("/*!") && opening <= kLongestOpening &&
      (dialect_ != nullptr || opening > 3)) {
    in_versioned_comment_ = true;
    odd_comment_ = VersionedComments;
    rest_.remove_prefix(opening);
    return;
  }
  std::size_t at = 2;
  for (std::size_t depth = 1; depth > 0; ++at) {
    if (at >= rest_.size()) throw InputError(here(), "The comment is never closed.");
    if (rest_.substr(at, 2) == "*/") {
      --depth;
      ++at;
    } else if (has(NestedComments) && rest_.substr(at, 2) == "/*") {
      ++depth;
      ++at;
    }
  }
  rest_.remove_prefix(at);
}

// Without the blanks at its end.
std::string_view Lexer::text_before() const {
  const std::string_view before = std::string_view(source_->text()).substr(0, here().offset);
  return before.substr(0, before.find_last_not_of(" \t") + 1);
}

bool Lexer::starts_line() const {
  const std::string_view before = text_before();
  return before.empty() || is_line_break(before.back());
}

std::optional<Token> Lexer::client_line() {
  if (const std::size_t size = undoing_size(rest_); size > 0) return take(Kind::Command, size);
  const char first = to_lower(rest_[0]);
  if (first == '\\' && may_have(BackslashCommands)) return take(Kind::Command, line().size());
  if ((first != 'g' && first != 'd' && first != ':') || !starts_line()) return std::nullopt;
  if (may_have(GoBatches) && is_go(line())) return take(Kind::BatchEnd, line().size());
  if (may_have(ColonCommands) && first == ':' && rest_.size() > 1 && is_letter(rest_[1]))
    return take(Kind::Command, line().size());
  if (!may_have(DelimiterCommand) || !starts_with_word(rest_, "delimiter")) return std::nullopt;
  std::string_view chosen = trim(line().substr(std::string_view("delimiter").size()));
  chosen = chosen.substr(0, chosen.find_first_of(" \t"));
  if (chosen.empty() || is_letter(chosen[0]) || chosen[0] == '\'') return std::nullopt;  // a column, or an option
  delimiter_ = chosen == ";" ? "" : chosen;
  return take(Kind::Command, line().size());
}

std::optional<Token> Lexer::quotation() {
  const bool is_guessed = dialect_ == nullptr && odd_comment_;
  const bool has_escapes = has(BackslashEscapes) || is_guessed;
  if (const std::optional<Token> text = prefixed_text()) return text;
  switch (rest_[0]) {
    case '\'': return quoted(Kind::Text, 0, '\'', has_escapes);
    case '"': {
      has_ansi_quotes_ |= ends_with_word(text_before(), "table") || ends_with_word(text_before(), "exists");
      const bool is_text = (has(DoubleQuotedStrings) || is_guessed) && !has_ansi_quotes_;
      return quoted(is_text ? Kind::Text : Kind::Name, 0, '"', is_text || has(EscapesInNames));
    }
    case '`':
      return may_have(BacktickNames) ? std::optional(quoted(Kind::Name, 0, '`', has(EscapesInNames))) : std::nullopt;
    default: break;
  }
  const bool opens_name = rest_.size() > 1 && is_letter(rest_[1]);
  if (rest_[0] == '[' && (has(BracketNames) || (dialect_ == nullptr && opens_name))) {
    return quoted(Kind::Name, 0, ']', false);
  }
  if (const std::size_t tag = dollar_tag_size(); tag > 0) {
    const std::size_t end = rest_.find(rest_.substr(0, tag), tag);
    if (end == kNone) throw InputError(here(), "The string is never closed.");
    return take(Kind::Text, end + tag);
  }
  if (equals_lowered(rest_.substr(0, 3), "u&\"")) return quoted(Kind::Name, 2, '"', false);
  const std::size_t prefix = equals_lowered(rest_.substr(0, 2), "u&") ? 2 : word_size();
  if (prefix == 0 || prefix >= rest_.size() || rest_[prefix] != '\'') return std::nullopt;
  const std::string mark = lower_case(rest_.substr(0, prefix));
  if (mark == "x" || mark == "b") return quoted(Kind::Bits, prefix, '\'', false);
  if (!is_one_of(mark, {"n", "e", "u&"}) && !mark.starts_with('_')) return std::nullopt;
  return quoted(Kind::Text, prefix, '\'', has_escapes || mark == "e");
}

// r'a\b', b"\x00" and '''a'''.
std::optional<Token> Lexer::prefixed_text() {
  if (!has(RawStrings) && dialect_ != nullptr) return std::nullopt;
  const std::size_t open = std::min(rest_.substr(0, 2).find_first_not_of("rRbB"), std::size_t{2});
  if (open >= rest_.size() || !is_among(rest_[open], "'\"")) return std::nullopt;
  const Kind kind = rest_.substr(0, open).find_first_of("bB") != kNone ? Kind::Bits : Kind::Text;
  const std::string triple(3, rest_[open]);
  const bool allows_triple = has(TripleQuotes) || (dialect_ == nullptr && triple[0] == '"');
  if (!rest_.substr(open).starts_with(triple) || !allows_triple) {
    if (open == 0 || dialect_ == nullptr) return std::nullopt;
    return quoted(kind, open, rest_[open], kind == Kind::Bits || has(TripleQuotes));
  }
  for (std::size_t at = open + triple.size(); at < rest_.size(); at += rest_[at] == '\\' ? 2U : 1U) {
    if (rest_.substr(at).starts_with(triple)) return take(kind, at + triple.size());
  }
  if (dialect_ == nullptr) return std::nullopt;
  throw InputError(here(), "The string is never closed.");
}

Token Lexer::quoted(Kind kind, std::size_t open, char close, bool has_escapes) {
  for (std::size_t at = open + 1; at < rest_.size(); ++at) {
    const bool is_doubled = rest_[at] == close && at + 1 < rest_.size() && rest_[at + 1] == close;
    if (is_doubled || (has_escapes && rest_[at] == '\\')) {
      ++at;
    } else if (rest_[at] == close) {
      return take(kind, at + 1);
    }
  }
  throw InputError(here(), kind == Kind::Name ? "The quoted name is never closed." : "The string is never closed.");
}

std::size_t Lexer::dollar_tag_size() const {
  if (rest_[0] != '$' || !may_have(DollarQuotes)) return 0;
  std::size_t end = 1;
  while (end < rest_.size() && (is_word_character(rest_[end]) || !is_ascii(rest_[end]))) ++end;
  return end < rest_.size() && rest_[end] == '$' && !is_digit(rest_[1]) ? end + 1 : 0;
}

std::size_t Lexer::word_size() const {
  std::size_t size = 0;
  while (size < rest_.size() && !(has_own_delimiter() && rest_.substr(size).starts_with(delimiter_))) {
    const char c = rest_[size];
    const bool is_mark = (c == '@' || c == '#') && has(AtVariables);
    if (!is_word_character(c) && is_ascii(c) && c != '$' && !is_mark) break;
    ++size;
    if (c != '$' || !may_have(ColonCommands) || !rest_.substr(size).starts_with('(')) continue;
    // A variable of sqlcmd: $(name).
    const std::size_t end = rest_.find_first_of("()\r\n", size + 1);
    if (end != kNone && rest_[end] == ')') size = end + 1;
  }
  return size;
}

Token Lexer::number() {
  const auto digits_from = [&](std::size_t at) {
    return std::min(rest_.find_first_not_of("0123456789", at), rest_.size());
  };
  if (rest_.starts_with("0x")) return take(Kind::Bits, word_size());
  std::size_t size = digits_from(0);
  if (rest_.substr(size).starts_with('.')) size = digits_from(size + 1);
  if (size + 1 < rest_.size() && to_lower(rest_[size]) == 'e') {
    const std::size_t first = size + (rest_[size + 1] == '-' || rest_[size + 1] == '+' ? 2 : 1);
    if (digits_from(first) > first) size = digits_from(first);
  }
  // In MySQL a name may start with a digit.
  const std::size_t as_word = word_size();
  return as_word > size ? take(Kind::Word, as_word) : take(Kind::Number, size);
}

Token Lexer::extend_to_line_end(Token command) {
  command.kind = Kind::Command;
  command.text = {command.text.data(), command.text.size() + take(Kind::Command, line().size()).text.size()};
  return command;
}

void Lexer::skip_rows() {
  const std::size_t end = break_before(rest_, "\\.");
  rest_.remove_prefix(end == kNone ? rest_.size() : end + 3);
}

bool Lexer::has_batch_end_ahead() {
  if (!last_batch_end_) {
    last_batch_end_ = 0;
    for (Lexer scout = *this; !scout.rest_.empty();) {
      if (is_go(trim(scout.line()))) last_batch_end_ = scout.here().offset;
      scout.rest_.remove_prefix(std::min(scout.line().size() + 1, scout.rest_.size()));
    }
  }
  return *last_batch_end_ >= here().offset;
}

}  // namespace coremodels::sql
