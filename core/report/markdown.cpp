#include "core/report/markdown.hpp"

#include <fmt/core.h>

#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::markdown {

std::string text(std::string_view raw) {
  const std::string line = printable(raw);
  std::string result;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    const auto is_alphanumeric = [&](std::size_t where) { return is_letter(line[where]) || is_digit(line[where]); };
    const bool is_inside_word = at > 0 && is_alphanumeric(at - 1) && is_alphanumeric(at + 1);
    if (letter == '<' || letter == '>' || letter == '&') {
      result += letter == '<' ? "&lt;" : letter == '>' ? "&gt;" : "&amp;";
      continue;
    }
    if (std::string_view("\\`*[]|~$").find(letter) != std::string_view::npos || (letter == '_' && !is_inside_word))
      result += '\\';
    result += letter;
  }
  return result;
}

std::string row(const std::vector<std::string>& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) line += " " + text(cell) + " |";
  return line + "\n";
}

std::string table_head(const std::vector<std::string>& titles) {
  return row(titles) + row(std::vector<std::string>(titles.size(), "---"));
}

std::string code_block(std::string_view content, std::string_view language) {
  std::size_t longest = 2;
  std::size_t run = 0;
  for (const char letter : content) longest = std::max(longest, run = letter == '`' ? run + 1 : 0);
  return fmt::format("{0}{1}\n{2}{0}\n", std::string(longest + 1, '`'), language, content);
}

std::string folded(std::string_view summary, std::string_view content) {
  return "<details><summary>" + std::string(summary) + "</summary>\n\n" + std::string(content) + "\n</details>\n";
}

}  // namespace coremodels::markdown
