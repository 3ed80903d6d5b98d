#include "formats/rdf/pattern.hpp"

#include <algorithm>
#include <charconv>
#include <vector>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::rdf {
namespace {

constexpr std::string_view kAnything = R"([\s\S]*)";

// A character, an escape, or a whole class.
using Tokens = std::vector<std::string_view>;

bool is_among(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

std::size_t escape_size(std::string_view text) {
  if (text.size() < 2) return std::string_view::npos;
  if (is_among(text[1], "pP")) return text.find('}') == std::string_view::npos ? text.size() + 1 : text.find('}') + 1;
  if (text[1] == 'u') return 6;
  return text[1] == 'x' ? 4 : 2;
}

std::size_t token_size(std::string_view text, bool in_class) {
  if (text[0] == '\\') return escape_size(text);
  if (text[0] != '[' || in_class) return 1;
  std::size_t at = 1;
  while (at < text.size() && text[at] != ']') at += text[at] == '\\' ? 2U : 1U;
  return at + 1;
}

std::optional<Tokens> tokens_of(std::string_view text, bool in_class = false) {
  Tokens tokens;
  while (!text.empty()) {
    const std::size_t size = token_size(text, in_class);
    if (size > text.size()) return std::nullopt;
    tokens.push_back(text.substr(0, size));
    text.remove_prefix(size);
  }
  return tokens;
}

// The outermost alternatives; none at all for a malformed pattern.
std::vector<Tokens> branches_of(std::string_view pattern) {
  const std::optional<Tokens> tokens = tokens_of(pattern);
  if (!tokens) return {};
  std::vector<Tokens> branches(1);
  int depth = 0;
  for (const std::string_view token : *tokens) {
    depth += static_cast<int>(token == "(") - static_cast<int>(token == ")");
    if (depth < 0) return {};
    if (token == "|" && depth == 0) {
      branches.emplace_back();
    } else {
      branches.back().push_back(token);
    }
  }
  return depth == 0 ? branches : std::vector<Tokens>();
}

std::string xsd_character(char32_t code) {
  std::string text;
  if (code < 0x80 && is_among(static_cast<char>(code), R"(\|.?*+(){}-[]^)")) text += '\\';
  append_code_point(text, code);
  return text;
}

std::optional<std::string> xsd_escape(std::string_view escape, bool in_class) {
  const char letter = escape[1];
  if (is_among(letter, "nrtsSpP")) return std::string(escape);
  if (is_among(letter, "dwDW")) {  // XSD's own take in all scripts, and leave out `_`
    const std::string members = to_lower(letter) == 'd' ? "0-9" : "A-Za-z0-9_";
    if (in_class) return is_lower(letter) ? std::optional(members) : std::nullopt;
    return (is_lower(letter) ? "[" : "[^") + members + "]";
  }
  if (is_among(letter, "ux")) {
    unsigned code = 0;
    const bool is_number = std::from_chars(escape.begin() + 2, escape.end(), code, 16).ptr == escape.end();
    return is_number && code >= ' ' && (code < 0xD800 || code > 0xDFFF) ? std::optional(xsd_character(code))
                                                                        : std::nullopt;
  }
  if (is_letter(letter) || is_digit(letter) || !is_ascii(letter)) return std::nullopt;
  return xsd_character(static_cast<char32_t>(letter));
}

std::optional<std::string> xsd_class(std::string_view token) {
  const std::size_t start = token.starts_with("[^") ? 2 : 1;
  const Tokens members = tokens_of(token.substr(start, token.size() - start - 1), true).value_or(Tokens());
  if (members.empty()) return std::nullopt;
  const auto is_set = [](std::string_view member) { return member.size() > 1 && is_among(member[1], "dwsSpP"); };
  std::string text(token.substr(0, start));
  std::size_t next_range = 1;  // the first place where a hyphen has a start of its own
  for (std::size_t at = 0; at < members.size(); ++at) {
    const std::string_view member = members[at];
    const bool is_range = member == "-" && at >= next_range && at + 1 < members.size() && !is_set(members[at - 1]) &&
                          !is_set(members[at + 1]);
    if (is_range) next_range = at + 3;
    if (!is_range && is_one_of(member, {"-", "["})) text += '\\';
    const auto written = member[0] == '\\' ? xsd_escape(member, true) : std::string(member);
    if (!written) return std::nullopt;
    text += *written;
  }
  return text + "]";
}

std::optional<std::string> xsd_token(std::string_view token) {
  if (token == "^" || token == "$") return std::nullopt;
  if (token[0] == '\\') return xsd_escape(token, false);
  if (token[0] == '[') return xsd_class(token);
  return token == "]" ? "\\]" : std::string(token);
}

std::optional<std::string> xsd_branch(const Tokens& tokens) {
  const bool has_start = !tokens.empty() && tokens.front() == "^";
  const bool has_end = !tokens.empty() && tokens.back() == "$";
  std::string text(has_start ? "" : kAnything);
  const std::size_t end = tokens.size() - (has_end ? 1 : 0);
  for (std::size_t at = has_start ? 1 : 0; at < end; ++at) {
    const std::string_view before = at > 0 ? tokens[at - 1] : "";
    if (tokens[at] == "?" && before == "(") {
      if (++at == end || tokens[at] != ":") return std::nullopt;                 // a look-around, or a flag
    } else if (tokens[at] != "?" || !is_one_of(before, {"*", "+", "?", "}"})) {  // a lazy repeat matches the same texts
      const std::optional<std::string> written = xsd_token(tokens[at]);
      if (!written) return std::nullopt;
      text += *written;
    }
  }
  return text.append(has_end ? "" : kAnything);
}

std::optional<std::string> ecma_branch(const Tokens& tokens) {
  std::string text;
  for (const std::string_view token : tokens) {
    // Names as XML has them, blocks of Unicode, and one class less another.
    for (const std::string_view foreign : {"\\i", "\\I", "\\c", "\\C", "{Is", "-["}) {
      if (token.find(foreign) != std::string_view::npos) return std::nullopt;
    }
    if (token == "^" || token == "$") text += '\\';
    text += token == "\\-" ? "-" : token;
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
