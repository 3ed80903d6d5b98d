#pragma once

#include <string>
#include <vector>

namespace coremodels {

// One line for a POSIX shell, in which each word stands for itself.
std::string shell_line(const std::vector<std::string>& words);

struct Finished {
  bool is_installed;
  bool has_succeeded;
  std::string output;
};
// With no input. What it writes to standard error is in the output too, or else dropped.
Finished run_program(const std::vector<std::string>& words, bool keeps_errors);

}  // namespace coremodels
