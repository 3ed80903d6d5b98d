#include "cli/commands/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "cli/commands/progress.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

bool write_to(std::FILE* stream, std::string_view text) {
  const std::unique_lock room = ProgressBar::make_room();
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

std::string render(const InputError& error) {
  const char* no_colour = std::getenv("NO_COLOR");
  const bool in_colour = isatty(STDERR_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0');
  const Position& at = error.position;
  std::string place = at.file.empty() ? "coremodels" : printable(at.file);
  if (at.line > 0) place += fmt::format(":{}:{}", at.line, at.column);
  std::string text = fmt::format("{}{}:{} {}\n", in_colour ? "\x1b[1;31m" : "", place, in_colour ? "\x1b[0m" : "",
                                 printable(error.what()));
  if (!error.excerpt.empty())
    text += fmt::format("{:5} | {}\n{:5} | {:{}}^\n", at.line, error.excerpt, "", "", error.caret_at);
  return text;
}

}  // namespace

void print(std::string_view text) {
  if (write_to(stdout, text)) return;
  throw InputError(fmt::format("Cannot write to standard output: {}.", std::generic_category().message(errno)));
}

void print_to_stderr(std::string_view text) { write_to(stderr, text); }

void Console::write_result(std::string_view text) const {
  has_output_file() ? write_atomically(output, text) : print(text);
}

ExitCode Console::write_report(const Report& report) const {
  const bool is_other = report.in_other_format && !is_one_of(format, {"", "markdown"});
  write_result(wants_json() ? pretty_json(report.json) : is_other ? report.in_other_format(format) : report.markdown);
  return report.gate_held ? kGateHeld : kGateFailed;
}

void Console::inform(std::string_view text) const {
  if (!quiet) print_to_stderr(text);
}

ExitCode Console::fail(const std::vector<InputError>& errors) const {
  for (const InputError& error : errors) print_to_stderr(render(error));
  if (wants_json()) write_to(stdout, pretty_json(failure_of(errors)));
  return kCouldNotRun;
}

}  // namespace coremodels
