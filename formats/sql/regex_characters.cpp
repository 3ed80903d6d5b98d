#include "formats/sql/regex_characters.hpp"

#include <fmt/core.h>

#include "core/model/characters.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::sql {
namespace {

constexpr auto kEcmaSpaces = std::to_array<CharacterRange>({{'\t', '\r'},
                                                            {' ', ' '},
                                                            {0xA0, 0xA0},
                                                            {0x1680, 0x1680},
                                                            {0x2000, 0x200A},
                                                            {0x2028, 0x2029},
                                                            {0x202F, 0x202F},
                                                            {0x205F, 0x205F},
                                                            {0x3000, 0x3000},
                                                            {0xFEFF, 0xFEFF}});

bool is_unseen(char32_t code) {
  const auto has_it = [&](const CharacterRange& range) { return range.least <= code && code <= range.greatest; };
  return code < 0x20 || (code >= 0x7F && code <= 0xA0) || (code & 0xFFFEU) == 0xFFFE ||
         (code != ' ' && std::ranges::any_of(kEcmaSpaces, has_it));
}

std::string coded(char32_t code, const Regex& engine) {
  const auto number = static_cast<unsigned>(code);
  if (engine.has_braced_codes) return fmt::format("\\x{{{:X}}}", number);
  return code > 0xFFFF ? fmt::format("\\U{:08X}", number) : fmt::format("\\u{:04X}", number);
}

}  // namespace

std::string regex_character(char32_t code, std::string_view special, const Regex& engine) {
  if (code == '\n' || code == '\r' || code == '\t') return code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t";
  if (is_unseen(code) || (code > 0xFFFF && !engine.has_braced_codes)) return coded(code, engine);
  std::string text = code < 0x80 && is_among(static_cast<char>(code), special) ? "\\" : "";
  append_code_point(text, code);
  return text;
}

std::string regex_spaces(const Regex& engine) {
  std::string members;
  for (const auto& [least, greatest] : kEcmaSpaces) {
    members += regex_character(least, "", engine);
    if (greatest != least) members += "-" + regex_character(greatest, "", engine);
  }
  return members;
}

std::string regex_all_but_spaces(const Regex& engine) {
  std::string members = coded(0, engine);
  for (const auto& [least, greatest] : kEcmaSpaces)
    members += "-" + coded(least - 1, engine) + coded(greatest + 1, engine);
  return members + "-" + coded(kLastCharacter, engine);
}

}  // namespace coremodels::sql
