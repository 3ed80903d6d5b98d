#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/operations/report.hpp"
#include "core/text/error.hpp"

namespace coremodels {

enum ExitCode : std::uint8_t { kGateHeld = 0, kGateFailed = 1, kCouldNotRun = 2 };

// Standard output has the result alone; all else goes to standard error.
struct Console {
  bool wants_json() const { return format == "json"; }
  bool has_output_file() const { return !output.empty() && output != "-"; }

  // To the output file, or else to standard output.
  void write_result(std::string_view text) const;
  ExitCode write_report(const Report& report) const;
  void inform(std::string_view text) const;
  ExitCode fail(const std::vector<InputError>& errors) const;

  std::string format;  // empty for the command's default
  std::string output;
  bool quiet = false;
};

void print(std::string_view text);
void print_to_stderr(std::string_view text);

}  // namespace coremodels
