#include "core/text/unicode.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "core/text/strings.hpp"

namespace coremodels {
namespace {

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

std::string strip_marks(std::string_view text, unsigned more_options) {
  utf8proc_uint8_t* mapped = nullptr;
  const auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STRIPMARK | more_options);
  const auto size = utf8proc_map(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &mapped, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
  return size < 0 ? std::string(text) : std::string(mapped, mapped + size);
}

bool all_ascii(std::string_view text) { return std::ranges::all_of(text, is_ascii); }

}  // namespace

bool is_utf8(std::string_view text) {
  for (utf8proc_int32_t code = 0; !text.empty();) {
    const auto size = utf8proc_iterate(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &code);
    if (size <= 0) return false;
    text.remove_prefix(static_cast<std::size_t>(size));
  }
  return true;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation_byte));
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (!is_continuation_byte(text[at]) && count-- == 0) return text.substr(0, at);
  }
  return text;
}

std::string_view first_bytes(std::string_view text, std::size_t count) {
  while (count > 0 && count < text.size() && is_continuation_byte(text[count])) --count;
  return text.substr(0, count);
}

std::string abbreviate(std::string_view text, std::size_t characters) {
  const std::string_view head = first_characters(text, characters);
  return std::string(head) + (head.size() < text.size() ? "…" : "");
}

std::u32string code_points(std::string_view text) {
  std::u32string codes;
  while (!text.empty()) {
    utf8proc_int32_t code = 0;
    const auto size = utf8proc_iterate(bytes_of(text), static_cast<utf8proc_ssize_t>(text.size()), &code);
    codes += size > 0 ? static_cast<char32_t>(code) : U'\uFFFD';
    text.remove_prefix(size > 0 ? static_cast<std::size_t>(size) : 1);
  }
  return codes;
}

void append_code_point(std::string& text, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto signed_code = static_cast<utf8proc_int32_t>(code);
  const auto size = utf8proc_encode_char(utf8proc_codepoint_valid(signed_code) ? signed_code : 0xFFFD, bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

std::string without_accents(std::string_view text) {
  return all_ascii(text) ? std::string(text) : strip_marks(text, 0);
}

std::string fold_case_and_accents(std::string_view text) {
  return all_ascii(text) ? lower_case(text) : strip_marks(text, UTF8PROC_CASEFOLD | UTF8PROC_COMPAT);
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char32_t code : code_points(text)) {
    const bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    const bool reorders_text = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    if (code == '\n') {
      result += "\\n";
    } else if (control || reorders_text) {
      result += fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    } else {
      append_code_point(result, code);
    }
  }
  return replace_all(result, "##[", "##\\u005b");  // CI runners act on this anywhere in a line
}

}  // namespace coremodels
