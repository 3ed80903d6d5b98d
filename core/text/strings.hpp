#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace coremodels {

inline constexpr std::string_view kNoBreakSpace = "\xC2\xA0";  // comes with text that is copied from a web page

// ASCII only, whatever the locale.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_letter(char c) { return is_upper(c) || is_lower(c); }
constexpr bool is_word_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
constexpr bool is_hex_digit(char c) { return is_digit(c) || (c >= 'a' && c <= 'f') || (c >= 'A' && c <= 'F'); }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80U; }
constexpr bool is_control(char c) { return static_cast<unsigned char>(c) < 0x20U || c == '\x7f'; }
constexpr bool is_continuation_byte(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }
constexpr char to_upper(char c) { return is_lower(c) ? static_cast<char>(c - 'a' + 'A') : c; }
constexpr char to_lower(char c) { return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c; }

constexpr bool is_among(char c, std::string_view characters) { return characters.find(c) != std::string_view::npos; }

// A line ends in LF, CRLF or CR.
constexpr bool is_line_break(char c) { return c == '\n' || c == '\r'; }
// Whether a new line starts after this byte, so that CRLF counts once.
constexpr bool ends_line(std::string_view text, std::size_t at) {
  return is_line_break(text[at]) && !text.substr(at).starts_with("\r\n");
}
// Where the next line break is, or else the end of the text.
constexpr std::size_t end_of_line(std::string_view text, std::size_t from = 0) {
  while (from < text.size() && !is_line_break(text[from])) ++from;
  return std::min(from, text.size());
}

inline bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), text) != words.end();
}

std::string lower_case(std::string_view text);
std::string upper_case(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string> split(std::string_view text, char separator);
std::vector<std::string> lines_of(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
// With each `%41` as its byte; any other `%` stays.
std::string percent_decoded(std::string_view text);
// `text` between two marks, with the closing mark doubled inside it.
std::string enclose(std::string_view text, char open, char close);

}  // namespace coremodels
