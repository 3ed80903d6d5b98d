#include "formats/sql/read/cursor.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::sql {

using Kind = Token::Kind;

std::string Grammar::name_of(const Token& token) const {
  std::string name = content_of(token, *dialect);
  if (!is_settled) return name;
  if (token.is(Kind::Word) && dialect->names.folding == Names::Folding::Lower) name = lower_case(name);
  if (token.is(Kind::Word) && dialect->names.folding == Names::Folding::Upper) name = upper_case(name);
  if (has(Syntax::CutsLongNames)) name.resize(first_bytes(name, dialect->limits.name).size());
  return name;
}

std::string Grammar::identity_of(std::string_view name) const {
  return dialect->minds_case() && is_settled ? std::string(name) : lower_case(name);
}

std::size_t Cursor::size_of_one(std::string_view wanted, std::size_t ahead) const {
  const Token& token = peek(ahead);
  if (wanted == "()") return token.is("(") ? token.width : 0;
  if (wanted != "@") return token.is(wanted) ? 1 : 0;
  if (!token.is_name()) return token.is(Kind::Text) || token.is(Kind::Number) ? 1 : 0;
  std::size_t size = 1;
  while (peek(ahead + size).is(".") && peek(ahead + size + 1).is_name()) size += 2;
  return size;
}

std::size_t Cursor::size_of(std::string_view pattern) const {
  std::size_t size = 0;
  while (!pattern.empty()) {
    const std::string_view first = pattern.size() == 1 ? pattern : pattern.substr(0, pattern.find(' '));
    const std::size_t matched = size_of_one(first, size);
    if (matched == 0) return 0;
    size += matched;
    pattern.remove_prefix(std::min(first.size() + 1, pattern.size()));
  }
  return size;
}

bool Cursor::accept(std::string_view pattern) {
  const std::size_t size = size_of(pattern);
  at_ += size;
  return size > 0;
}

void Cursor::expect(std::string_view pattern) {
  if (!accept(pattern)) refuse(fmt::format("'{}'", replace_all(upper_case(pattern), "|", "' or '")));
}

void Cursor::expect_end(std::string_view wanted) const {
  if (!is_done()) refuse(wanted);
}

void Cursor::refuse(std::string_view wanted) const {
  constexpr std::size_t kQuoted = 40;
  if (is_done()) throw InputError(end_.where, fmt::format("Expected {} here.", wanted));
  throw InputError(peek().where, fmt::format("Expected {} but found '{}'.", wanted, abbreviate(peek().text, kQuoted)));
}

const Token& Cursor::skip() {
  const Token& token = peek();
  if (token.width == 0) throw InputError(token.where, fmt::format("This '{}' is never closed.", token.text));
  if (token.is(")")) throw InputError(token.where, "This ')' closes nothing.");
  if (!is_done()) at_ += token.width;
  return token;
}

Tokens Cursor::take_until(std::string_view pattern) {
  const std::size_t start = at_;
  while (!is_done() && !at(pattern)) skip();
  return since(start);
}

Cursor Cursor::group() {
  if (!at("(|[") && peek().width < 2) refuse("'('");
  const std::size_t start = at_;
  const std::size_t width = skip().width;
  return {tokens_.subspan(start + 1, width - 2), grammar_, tokens_[at_ - 1].where};
}

std::vector<Cursor> Cursor::items() {
  std::vector<Cursor> found;
  if (is_done()) return found;
  do {
    const Tokens item = take_until(",");
    found.emplace_back(item, grammar_, peek().where);
  } while (accept(","));
  return found;
}

// Where double quotes hold a string, a setting lets them hold a name.
bool Cursor::at_name() const {
  return peek().is_name() || peek().text.starts_with('"') ||
         (peek().is(Kind::Text) && grammar_.has(Syntax::StringsAsNames));
}

std::string Cursor::name() {
  if (!at_name()) refuse("a name");
  std::string name = grammar_.name_of(peek());
  if (name.empty()) refuse("a name");
  skip();
  return name;
}

std::vector<std::string> Cursor::dotted_name() {
  std::vector<std::string> parts{name()};
  while (accept(".")) parts.push_back(at(".") ? "" : name());
  return parts;
}

QualifiedName Cursor::qualified_name() {
  const Span where = peek().where;
  const std::vector<std::string> parts = grammar_.has(Syntax::PathsInQuotes) ? path() : dotted_name();
  const bool has_database = parts.size() > 2 && grammar_.has(Syntax::Catalogs);
  return {parts.size() > 1 ? parts[parts.size() - 2] : "", parts.back(), where,
          has_database ? parts[parts.size() - 3] : ""};
}

std::vector<std::string> Cursor::path() {
  const Cursor start = *this;
  std::string whole = name();
  while (at(".") || whole.ends_with('.') ||
         (!peek().follows_space && (at("-") || peek().is(Kind::Word) || peek().is(Kind::Number)))) {
    whole += at(".|-") || peek().is(Kind::Number) ? std::string(skip().text) : name();
  }
  std::vector<std::string> parts = split(whole, '.');
  if (parts.back().empty()) start.refuse("a name");
  return parts;
}

std::vector<std::string> Cursor::names_in_group() {
  std::vector<std::string> names;
  for (Cursor& item : group().items()) names.push_back(item.name());
  return names;
}

std::string Cursor::text() {
  if (!peek().is(Kind::Text)) refuse("a string");
  std::string joined;
  while (peek().is(Kind::Text)) {
    joined += content_of(skip(), dialect());
    // A script keeps `$(` from its client by writing it in two parts.
    const bool is_seam = grammar_.has(Lexeme::ColonCommands) && joined.ends_with('$') && peek().is("+") &&
                         peek(1).is(Kind::Text) && content_of(peek(1), dialect()).starts_with('(');
    if (is_seam) skip();
  }
  return joined;
}

}  // namespace coremodels::sql
