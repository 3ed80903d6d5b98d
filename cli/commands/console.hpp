#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "cli/operations/report.hpp"
#include "core/text/error.hpp"

namespace coremodels {

class Write;

enum ExitCode : std::uint8_t { kGateHeld = 0, kGateFailed = 1, kCouldNotRun = 2 };

// Standard output has the result alone; all else goes to standard error.
struct Console {
  bool wants_json() const { return format == "json"; }
  bool has_output_file() const { return !output.empty() && output != "-"; }

  // To the output file, or else to standard output.
  void write_result(std::string_view text) const;
  // In the format asked for, and in each further one.
  ExitCode write_report(const Report& report) const;
  // The graph changes last, once the reports are written.
  ExitCode write_report(Write write) const;
  void inform(std::string_view text) const;
  ExitCode fail(const std::vector<InputError>& errors) const;

  std::string format;  // empty for the command's default
  std::string output;
  bool quiet = false;
  std::vector<std::pair<std::string, std::string>> further_reports{};  // each a format and a path
};

// Each a path, or `-` for standard output, and its text.
using Files = std::vector<std::pair<std::string, std::string>>;
// Every output of a command leaves here. It refuses to replace a graph, the configuration or an input, and replaces no
// file unless it can write all.
void write_outputs(const Files& files);

void print(std::string_view text);
void print_to_stderr(std::string_view text);

}  // namespace coremodels
