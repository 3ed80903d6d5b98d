#include "core/text/error.hpp"

#include <algorithm>

#include "core/text/passwords.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {
constexpr std::size_t kExcerptReach = 70;
constexpr std::size_t kLongestUri = 2000;

// What comes along with pasted text, and does not show as a cause in the excerpt.
std::string_view paste_hint(Span where) {
  if (where.source == nullptr) return "";
  const std::string_view text = where.source->bytes();
  const std::string_view rest = text.substr(std::min(where.offset, text.size()), kExcerptReach);
  if (where.offset == 0 && rest.starts_with("```")) return " Remove the Markdown fence around the text.";
  const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n\"'"));
  return word.find(kNoBreakSpace) == std::string_view::npos ? "" : " Replace the no-break space (U+00A0) with a space.";
}
}  // namespace

InputError::InputError(const std::string& message) : std::runtime_error(without_passwords(message)) {}

InputError::InputError(Span where, const std::string& message)
    : std::runtime_error(without_passwords(message) + std::string(paste_hint(where))), position(where.position()) {
  if (where.source == nullptr) return;
  const std::string_view text = where.source->bytes();
  const std::size_t fault = std::min(where.offset, text.size());
  std::size_t begin = fault;
  while (begin > 0 && !is_line_break(text[begin - 1]) &&
         (fault - begin < kExcerptReach || is_continuation_byte(text[begin]))) {
    --begin;
  }
  std::size_t end = fault;
  while (end < text.size() && !is_line_break(text[end]) &&
         (end - fault < kExcerptReach || is_continuation_byte(text[end]))) {
    ++end;
  }
  const auto shown = [&](std::size_t from, std::size_t to) {
    return printable(replace_all(text.substr(from, to - from), "\t", " "));
  };
  // The excerpt may start or end inside a URI, so more of the line is looked at. The position tells the place.
  const std::size_t around = begin - std::min(begin, kLongestUri);
  std::string nearby(text.substr(around, end - around + kLongestUri));
  nearby.erase(std::min(nearby.find_first_of("\r\n", end - around), nearby.size()));
  if (begin > around) nearby.erase(0, nearby.find_last_of("\r\n", begin - around - 1) + 1);
  if (hide_passwords(nearby)) return;
  excerpt = shown(begin, end);
  caret_at = count_characters(shown(begin, fault));
}

InputError InputError::in_file(std::string file, const std::string& message) {
  InputError error(message);
  error.position.file = std::move(file);
  return error;
}

InputError InputError::prefixed(std::string_view prefix) const {
  InputError error(std::string(prefix) + what());
  error.position = position;
  error.excerpt = excerpt;
  error.caret_at = caret_at;
  return error;
}

}  // namespace coremodels
