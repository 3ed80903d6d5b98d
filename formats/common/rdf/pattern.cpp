#include "formats/common/rdf/pattern.hpp"

#include <vector>

#include "core/model/regex.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::rdf {
namespace {

using Kind = regex::Token::Kind;
using Tokens = std::vector<regex::Token>;

constexpr std::string_view kAnything = R"([\s\S]*)";

// The outermost alternatives; none at all for a malformed pattern.
std::vector<Tokens> branches_of(std::string_view pattern) {
  std::vector<Tokens> branches(1);
  int depth = 0;
  for (const regex::Token& token : regex::scan(pattern)) {
    depth += static_cast<int>(token.opens_group()) - static_cast<int>(token.is(Kind::GroupEnd));
    if (depth < 0 || token.is(Kind::Malformed)) return {};
    if (token.is(Kind::Alternation) && depth == 0) {
      branches.emplace_back();
    } else {
      branches.back().push_back(token);
    }
  }
  return depth == 0 ? branches : std::vector<Tokens>();
}

std::optional<std::string> xsd_escape(const regex::Token& token) {
  const char letter = token.escaped();
  if (token.is(Kind::Property) || is_among(letter, "nrtsS")) return std::string(token.text);
  if (token.is(Kind::Set)) {  // XSD's own take in all scripts, and leave out `_`
    const std::string members = to_lower(letter) == 'd' ? "0-9" : "A-Za-z0-9_";
    if (token.in_class) return is_lower(letter) ? std::optional(members) : std::nullopt;
    return (is_lower(letter) ? "[" : "[^") + members + "]";
  }
  const bool is_control_code = is_letter(letter) && token.code < ' ';
  if (!token.is(Kind::Character) || is_control_code || token.is_surrogate() || !is_ascii(letter)) return std::nullopt;
  std::string text = token.code < 0x80 && is_among(static_cast<char>(token.code), R"(\|.?*+(){}-[]^)") ? "\\" : "";
  append_code_point(text, token.code);
  return text;
}

std::optional<std::string> xsd_token(const regex::Token& token) {
  if (token.escaped() != '\0') return xsd_escape(token);
  if (token.is(Kind::Group)) return "(";
  if (token.opens_group() || token.is(Kind::Anchor)) return std::nullopt;
  const bool is_mark = token.is(Kind::Character) && is_among(token.text[0], token.in_class ? "-[" : "]");
  // A lazy repeat matches the same texts.
  return std::string(is_mark ? "\\" : "").append(token.text, 0, token.text.size() - (token.is_lazy ? 1 : 0));
}

std::optional<std::string> xsd_branch(const Tokens& tokens) {
  const bool has_start = !tokens.empty() && tokens.front().text == "^";
  const bool has_end = !tokens.empty() && tokens.back().text == "$";
  std::string text(has_start ? "" : kAnything);
  for (std::size_t at = has_start ? 1 : 0; at < tokens.size() - (has_end ? 1 : 0); ++at) {
    const std::optional<std::string> written = xsd_token(tokens[at]);
    if (!written || (tokens[at].is(Kind::ClassEnd) && tokens[at - 1].is(Kind::Class))) return std::nullopt;
    text += *written;
  }
  return text.append(has_end ? "" : kAnything);
}

std::optional<std::string> ecma_branch(const Tokens& tokens) {
  std::string text;
  for (const regex::Token& token : tokens) {
    // Names as XML has them, blocks of Unicode, and one class less another.
    const bool is_block = token.is(Kind::Property) && token.text.substr(3).starts_with("Is");
    const bool subtracts = token.in_class && token.text == "[" && text.ends_with('-');
    if (is_among(token.escaped(), "iIcC") || is_block || subtracts) return std::nullopt;
    if (token.is(Kind::Anchor)) text += '\\';
    text += token.text == "\\-" && !token.in_class ? "-" : token.text;
  }
  const bool starts_open = text.starts_with(kAnything);
  text = starts_open ? text.substr(kAnything.size()) : "^" + text;
  return text.ends_with(kAnything) ? text.substr(0, text.size() - kAnything.size()) : text + "$";
}

std::optional<std::string> translate(std::string_view pattern,
                                     std::optional<std::string> (*branch_for)(const Tokens&)) {
  std::vector<std::string> branches;
  for (const Tokens& branch : branches_of(pattern)) {
    std::optional<std::string> written = branch_for(branch);
    if (!written) return std::nullopt;
    branches.push_back(std::move(*written));
  }
  return branches.empty() ? std::nullopt : std::optional(join(branches, "|"));
}

}  // namespace

std::optional<std::string> to_xsd_pattern(std::string_view ecma) { return translate(ecma, xsd_branch); }

std::optional<std::string> from_xsd_pattern(std::string_view xsd) { return translate(xsd, ecma_branch); }

}  // namespace coremodels::rdf
