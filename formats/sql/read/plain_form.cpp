#include "formats/sql/read/plain_form.hpp"

#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels::sql {
namespace {

using Kind = Token::Kind;

std::string form_of(Tokens tokens, const Grammar& grammar, int depth);

// A body in another language may not be SQL's tokens.
std::string form_of_body(const std::string& text, const Grammar& grammar, int depth) {
  const Source source("", text);
  std::vector<Token> tokens;
  try {
    Lexer lexer(source, grammar.dialect);
    for (Token token = lexer.next(); !token.is(Kind::End); token = lexer.next()) tokens.push_back(token);
    return form_of(tokens, grammar, depth + 1);
  } catch (const InputError&) {
    return text;
  }
}

std::string form_of(const Token& token, bool is_body, const Grammar& grammar, int depth) {
  constexpr int kMostBodies = 3;
  if (token.is(Kind::Name)) return grammar.identity_of(content_of(token, *grammar.dialect));
  if (!token.is(Kind::Text)) return token.is(Kind::Command) ? std::string(trim(token.text)) : lower_case(token.text);
  const std::string text = replace_all(content_of(token, *grammar.dialect), "\r\n", "\n");
  if (!is_body || depth == kMostBodies) return enclose(text, '\'', '\'');
  return "$$ " + form_of_body(text, grammar, depth) + " $$";
}

std::string form_of(Tokens tokens, const Grammar& grammar, int depth) {
  constexpr std::size_t kReach = 4;  // IDENTIFIED WITH plugin BY 'it'
  std::string form;
  std::size_t secret_until = 0;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    if (token.is("password|identified|secret|connection")) secret_until = at + kReach + 1;
    const bool is_body = token.text.starts_with('$') ||
                         (depth == 0 && at > 0 && tokens[at - 1].is("as") && grammar.has(Lexeme::DollarQuotes));
    const std::string text = token.is(Kind::Text) && at < secret_until ? "''" : form_of(token, is_body, grammar, depth);
    if (at + 1 < tokens.size() && tokens[at + 1].is(".") && token.is_name() &&
        text == grammar.dialect->names.default_schema) {
      ++at;
      continue;
    }
    const bool is_tight = form.empty() || token.is(",|)|.|;|::|]") || (at > 0 && tokens[at - 1].is("(|::|[")) ||
                          (form.ends_with('.') && tokens[at - 1].is("."));
    form.append(is_tight ? "" : " ").append(text);
  }
  return form;
}

}  // namespace

std::string plain_form(Tokens tokens, const Grammar& grammar) { return form_of(tokens, grammar, 0); }

std::string without_secrets(const std::string& form) {
  const std::string lower = lower_case(form);
  std::size_t end = std::string::npos;
  for (const std::string_view word : {"password", "identified", "secret", "credential", "sp_addl", "pwd="}) {
    if (const std::size_t at = lower.find(word); at != std::string::npos) end = std::min(end, at + word.size());
  }
  return end < form.size() ? form.substr(0, end) + " …" : form;
}

}  // namespace coremodels::sql
