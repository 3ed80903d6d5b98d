#include <fmt/core.h>

#include <atomic>
#include <set>
#include <thread>

#include "cli/commands/commands.hpp"
#include "cli/commands/jobs.hpp"
#include "core/report/ledger_report.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

struct Outcome {
  std::string summary;  // for standard error, unless --quiet
  std::string verdict;  // why the gate failed; empty if it held
  std::optional<InputError> error;
};

TransformRequest with_files_read(const TransformArguments& arguments) {
  const auto read = [](const std::optional<std::string>& path) -> std::optional<Text> {
    if (!path) return std::nullopt;
    const std::unique_ptr<Source> source = read_source(*path);
    return Text{source->name(), source->text()};
  };
  TransformRequest request = arguments.request;
  request.hint = read(arguments.hint);
  request.guide = read(arguments.guide);
  request.plan = read(arguments.plan);
  request.saves_plan = arguments.save_plan.has_value();
  return request;
}

class Command {
 public:
  Command(const TransformArguments& arguments, const Console& console)
      : arguments_(arguments), console_(console), transformer_(with_files_read(arguments)) {
    if (arguments.check && !console.has_output_file()) throw InputError("--check needs -o, the file to compare with.");
    for (const std::string& folder : arguments.include_folders) {
      if (!fs::is_directory(folder)) throw InputError::in_file(folder, "-I names no folder.");
    }
  }

  ExitCode run() {
    is_batch_ = is_batch(arguments_.inputs, console_.output);
    if (is_batch_ && arguments_.save_plan)
      throw InputError("--save-plan takes one input, because a plan is for one source.");
    if (transformer_.calls_out()) print_to_stderr("The schema leaves this machine: it is sent to the Anthropic API.\n");
    const auto [jobs, passed_over] =
        is_batch_ ? batch_jobs(arguments_.inputs, console_.output, transformer_.source(), extension())
                  : Batch{{{arguments_.inputs.front(), console_.has_output_file() ? console_.output : ""}}, {}};
    for (const std::string& file : passed_over) {
      console_.inform(fmt::format("{} is passed over: it holds no schema that can be recognised.\n", printable(file)));
    }
    const std::vector<Outcome> outcomes = run_all(jobs);

    std::vector<InputError> errors;
    bool gate_held = true;
    for (std::size_t at = 0; at < jobs.size(); ++at) {
      const Outcome& outcome = outcomes[at];
      if (outcome.error) errors.push_back(*outcome.error);
      if (is_batch_ && !outcome.error)
        console_.inform(printable(fmt::format("{} → {}", jobs[at].input, jobs[at].output)) + "\n");
      console_.inform(outcome.summary);
      print_to_stderr(outcome.verdict);
      gate_held &= outcome.verdict.empty();
    }
    if (!errors.empty()) return console_.fail(errors);
    if (is_batch_ && console_.wants_json()) print(pretty_json(listing_of(jobs)));
    return gate_held ? kGateHeld : kGateFailed;
  }

 private:
  std::string_view extension() const {
    return console_.wants_json()           ? ".json"
           : console_.format == "markdown" ? ".md"
                                           : transformer_.target().extensions.front();
  }

  static Value listing_of(const std::vector<Job>& jobs) {
    Value files;
    for (const Job& job : jobs) files.push(Value::object({{"input", job.input}, {"output", job.output}}));
    return Value::object({{"success", true}, {"files", std::move(files)}});
  }

  std::vector<Outcome> run_all(const std::vector<Job>& jobs) const {
    std::vector<Outcome> outcomes(jobs.size());
    std::atomic<std::size_t> next = 0;
    const auto work = [&] {
      for (std::size_t at = next++; at < jobs.size(); at = next++) outcomes[at] = attempt(jobs[at]);
    };
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < jobs.size() && helpers.size() + 1 < std::thread::hardware_concurrency())
      helpers.emplace_back(work);
    work();
    helpers.clear();
    return outcomes;
  }

  // One bad file does not stop the rest.
  Outcome attempt(const Job& job) const {
    try {
      return convert_file(job);
    } catch (InputError& error) {
      if (error.position.file.empty() && is_batch_) error.position.file = job.input;
      return {.error = error};
    } catch (const std::exception& error) {
      return {.error = InputError::in_file(job.input, error.what())};
    }
  }

  Outcome convert_file(const Job& job) const {
    const std::unique_ptr<Source> source = read_source(job.input);
    std::vector<fs::path> folders(arguments_.include_folders.begin(), arguments_.include_folders.end());
    if (!job.folder_given.empty()) folders.push_back(job.folder_given);
    folders.push_back(fs::path(job.input).parent_path());
    const Conversion conversion = transformer_.run(*source, std::move(folders));

    Outcome outcome;
    std::string text;
    if (console_.wants_json()) {
      text = pretty_json(to_json(conversion, *source));
    } else if (console_.format == "markdown") {
      text = to_markdown(conversion, *source, transformer_.target());
    } else {
      text = conversion.text();
      outcome.summary = ledger_summary(conversion.ledger);
    }
    if (!conversion.source_has_types) outcome.summary += "The source defines no types, so the output is empty.\n";
    if (arguments_.save_plan) outcome.verdict = deliver(pretty_json(conversion.saved_plan), *arguments_.save_plan);
    outcome.verdict += deliver(text, job.output);
    outcome.verdict += judge_losses(conversion.ledger, *source);
    return outcome;
  }

  std::string deliver(const std::string& text, const std::string& path) const {
    if (arguments_.check) {
      // A checkout may have turned line ends into CRLF.
      const std::optional<std::string> present = read_bytes_if_present(path);
      if (present && replace_all(*present, "\r\n", "\n") == text) return "";
      return fmt::format("{} is {}. Run the command without --check to write it.\n", printable(path),
                         present ? "out of date" : "missing");
    }
    if (is_batch_) fs::create_directories(fs::path(path).parent_path());
    path.empty() ? print(text) : write_atomically(path, text);
    return "";
  }

  std::string judge_losses(const Ledger& ledger, const Source& source) const {
    std::set<std::string> codes;
    const Ledger forbidden = transformer_.forbidden_losses(ledger);
    for (const Loss& loss : forbidden) codes.emplace(describe(loss.cause).code);
    if (forbidden.empty()) return "";
    return fmt::format("{}: --fail-on-loss {} is tripped by {} record(s): {}. Accept a code with --allow-loss.\n",
                       printable(source.name()), arguments_.request.fail_on_loss, forbidden.size(),
                       join({codes.begin(), codes.end()}, ", "));
  }

  const TransformArguments& arguments_;
  const Console& console_;
  Transformer transformer_;
  bool is_batch_ = false;
};

}  // namespace

ExitCode run_transform(const TransformArguments& arguments, const Console& console) {
  return Command(arguments, console).run();
}

}  // namespace coremodels
