#include "cli/commands/console.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <system_error>

#include "cli/commands/progress.hpp"
#include "cli/operations/write.hpp"
#include "core/text/json.hpp"
#include "core/text/output.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

bool write_to(std::FILE* stream, std::string_view text) {
  const std::unique_lock room = ProgressBar::make_room();
  return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

std::string text_of(const Report& report, const std::string& format) {
  if (format == "json") return pretty_json(report.json);
  return report.in_other_format && !is_one_of(format, {"", "markdown"}) ? report.in_other_format(format)
                                                                        : report.markdown;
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

void write_outputs(const Files& files) {
  std::list<StagedFile> drafts;
  for (const auto& [path, text] : files) {
    if (path == "-") continue;
    if (is_graph_file(path)) protect(path, "a graph");
    claim_output(path);
    drafts.emplace_back(path, text);
  }
  // A stream can still fail, so streams go first.
  for (StagedFile& draft : drafts) {
    if (draft.is_for_stream()) draft.publish();
  }
  for (const auto& [path, text] : files) {
    if (path == "-") print(text);
  }
  for (StagedFile& draft : drafts) {
    if (!draft.is_for_stream()) draft.publish();
  }
}

void Console::write_result(std::string_view text) const {
  write_outputs({{has_output_file() ? output : "-", std::string(text)}});
}

ExitCode Console::write_report(const Report& report) const {
  Files files;
  for (const auto& [its_format, path] : further_reports) files.emplace_back(path, text_of(report, its_format));
  files.emplace_back(has_output_file() ? output : "-", text_of(report, format));
  write_outputs(files);
  return report.gate_held ? kGateHeld : kGateFailed;
}

ExitCode Console::write_report(Write write) const {
  if (!write.changes_graph()) return write_report(write.report());
  std::signal(SIGPIPE, SIG_IGN);  // else `| head` would end the process with no word that nothing was stored
  ExitCode code = kGateHeld;
  try {
    code = write_report(write.report());
  } catch (const InputError& error) {
    throw error.prefixed("The graph is unchanged. ");
  }
  write.commit();
  return code;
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
