#include "cli/commands/program.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <array>
#include <cstdio>

#include "core/text/error.hpp"
#include "core/text/limits.hpp"
#include "core/text/strings.hpp"

namespace coremodels {

std::string shell_line(const std::vector<std::string>& words) {
  const auto is_plain = [](char letter) {
    return is_word_character(letter) || letter == '-' || letter == '.' || letter == '/';
  };
  std::vector<std::string> quoted;
  for (const std::string& word : words) {
    const bool needs_quotes = word.empty() || !std::all_of(word.begin(), word.end(), is_plain);
    quoted.push_back(needs_quotes ? "'" + replace_all(word, "'", R"('\'')") + "'" : word);
  }
  return join(quoted, " ");
}

Finished run_program(const std::vector<std::string>& words, bool keeps_errors) {
  const std::string command = shell_line(words) + (keeps_errors ? " 2>&1" : " 2>/dev/null") + " </dev/null";
  std::FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  if (pipe == nullptr) throw InputError(fmt::format("Cannot run {}.", words.front()));
  std::string output;
  std::array<char, 1U << 16U> block{};
  for (std::size_t count = 1; count > 0 && output.size() <= kMaxInputBytes; output.append(block.data(), count))
    count = std::fread(block.data(), 1, block.size(), pipe);
  const int status = pclose(pipe);
  constexpr int kNotFound = 127;
  return {!WIFEXITED(status) || WEXITSTATUS(status) != kNotFound, status == 0, std::move(output)};
}

}  // namespace coremodels
