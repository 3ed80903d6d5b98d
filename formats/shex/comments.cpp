#include "formats/shex/comments.hpp"

#include <algorithm>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::shex {
namespace {

bool holds_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](auto part) { return text.find(part) != std::string_view::npos; });
}

std::string_view first_word(std::string_view text) { return text.substr(0, text.find_first_of(" \t\n=")); }

bool is_code(std::string_view line) {
  const std::string_view word = first_word(line);
  const bool starts_with_name = word.starts_with('<') || (holds_any(word, {":"}) && !word.ends_with(':'));
  return line.ends_with('{') || line.starts_with('}') || line.starts_with('&') ||
         (starts_with_name &&
          (line.ends_with(';') || holds_any(line, {"@", "[", "{", " .", "xsd:", "IRI", "LITERAL"})));
}

bool is_heading(std::string_view text) {
  const bool has_words = std::ranges::any_of(text, [](char c) { return is_lower(c) || !is_ascii(c); });
  return !has_words || text.starts_with('#') || text.ends_with(':') || holds_any(text, {"---", "===", "***", "──"}) ||
         is_one_of(first_word(text), {"START", "BEGIN", "END", "TODO", "TODO:", "FIXME", "FIXME:"});
}

std::string_view without_subject(std::string_view text, std::string_view subject) {
  const std::string_view word = first_word(text);
  const std::string_view rest = trim(text.substr(word.size()));
  const bool repeats = word.substr(word.find(':') + 1) == subject && rest.starts_with('=');
  return repeats ? trim(rest.substr(1)) : text;
}

std::string on_one_line(std::string text) {
  std::replace_if(text.begin(), text.end(), is_control, ' ');
  return std::string(trim(text));
}

}  // namespace

std::string description_in(std::string_view comment, std::string_view subject) {
  std::string_view text = without_subject(trim(comment), subject);
  const std::vector<std::string> lines = lines_of(text);
  if (is_heading(text) || std::ranges::any_of(lines, is_code)) return "";
  if (text.ends_with(';') || text.ends_with(',')) text.remove_suffix(1);
  return std::string(trim(text));
}

std::string comment_lines(std::string_view text, std::string_view indent) {
  std::string lines;
  for (const std::string& line : lines_of(trim(text))) {
    lines += std::string(indent) + on_one_line("# " + line) + "\n";
  }
  return lines;
}

ValueNote read_value_note(std::string_view comment, std::string_view subject) {
  std::size_t end = comment.starts_with('"') ? 1 : comment.size();
  while (end < comment.size() && comment[end] != '"') end += comment[end] == '\\' ? 2 : 1;
  if (end + 1 == comment.size() || (end < comment.size() && comment[end + 1] == ':')) {
    try {
      return {parse_stored_json(comment.substr(0, end + 1)).text(),
              std::string(trim(comment.substr(std::min(end + 2, comment.size()))))};
    } catch (const InputError&) {  // only a comment that starts with a quotation
      return {std::nullopt, std::string(comment)};
    }
  }
  return {std::nullopt, std::string(without_subject(comment, subject))};
}

std::string value_comment(const ValueNote& note) {
  std::string text = on_one_line(note.description);
  if (note.name) text = compact_json(*note.name) + (text.empty() ? "" : ": " + text);
  return text.empty() ? "" : "  # " + text;
}

}  // namespace coremodels::shex
