#include "core/text/strings.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <numeric>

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

bool all_ascii(std::string_view text) { return std::all_of(text.begin(), text.end(), is_ascii); }

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::transform(result.begin(), result.end(), result.begin(), to_lower);
  return result;
}

std::string upper_case(std::string_view text) {
  std::string result(text);
  std::transform(result.begin(), result.end(), result.begin(), to_upper);
  return result;
}

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (true) {
    const std::size_t end = text.find(separator);
    parts.emplace_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string> lines_of(std::string_view text) {
  return split(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"), '\n');
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string enclose(std::string_view text, char open, char close) {
  std::string result(1, open);
  for (const char letter : text) {
    if (letter == close) result += close;
    result += letter;
  }
  result += close;
  return result;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::count_if(text.begin(), text.end(), is_continuation_byte));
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

std::size_t edit_distance(std::string_view from, std::string_view to) {
  constexpr std::size_t kCompared = 100;
  from = from.substr(0, kCompared);
  to = to.substr(0, kCompared);
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (to_lower(letter) == to_lower(to[at - 1]) ? 0 : 1);
      diagonal = row[at];
      row[at] = std::min({replaced, row[at] + 1, row[at - 1] + 1});
    }
  }
  return row.back();
}

std::string did_you_mean(std::string_view wrong, const std::vector<std::string>& candidates) {
  const std::string* nearest = nullptr;
  std::size_t best = std::max<std::size_t>(2, wrong.size() / 3) + 1;
  for (const std::string& candidate : candidates) {
    const std::size_t distance = edit_distance(wrong, candidate);
    if (distance < best && distance < candidate.size()) {
      best = distance;
      nearest = &candidate;
    }
  }
  return nearest != nullptr ? fmt::format(" Did you mean '{}'?", *nearest) : "";
}

}  // namespace coremodels
