#include <fmt/core.h>

#include <atomic>
#include <set>
#include <thread>

#include "cli/commands/jobs.hpp"
#include "cli/commands/progress.hpp"
#include "cli/commands/setting.hpp"
#include "cli/commands/target_options.hpp"
#include "cli/operations/folders.hpp"
#include "cli/operations/formats.hpp"
#include "core/report/ledger_report.hpp"
#include "core/text/files.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

struct Outcome {
  std::string summary;  // for standard error, unless --quiet
  std::string verdict;  // why the gate failed; empty if it held
  std::optional<InputError> error;
};

TransformRequest request_of(const Arguments& arguments, const Console& console) {
  for (const auto& [option, needed] : {std::pair{"--hint-format", "--hint"}, {"--allow-loss", "--fail-on-loss"}}) {
    if (arguments.has(option) && !arguments.has(needed))
      throw InputError(fmt::format("{} requires {}.", option, needed));
  }
  const auto read = [&](const char* option) -> std::optional<Text> {
    if (!arguments.has(option)) return std::nullopt;
    // A hint may be the output's previous version.
    const auto open = std::string_view(option) == "--hint" ? peek_source : read_source;
    const std::unique_ptr<Source> source = open(arguments.text(option), "");
    return Text{source->name(), source->bytes()};
  };
  TransformRequest request = target_of(arguments, workspace_of(arguments).configuration);
  request.from = arguments.text("--from");
  request.source_vendor = arguments.text("--source-vendor");
  request.roots = arguments.list("--root");
  request.mapping = arguments.text("--mapping");
  request.hint = read("--hint");
  request.hint_format = arguments.text("--hint-format");
  request.guide = read("--guide");
  request.plan = read("--plan");
  request.case_sensitive = arguments.has("--case-sensitive");
  request.saves_plan = arguments.has("--save-plan");
  request.shows_plan = console.wants_json() || console.format == "markdown";
  request.model = arguments.text("--model");
  request.fail_on_loss = arguments.text("--fail-on-loss");
  request.allowed_losses = arguments.list("--allow-loss");
  return request;
}

class Run {
 public:
  Run(const Arguments& arguments, const Console& console)
      : arguments_(arguments),
        console_(console),
        transformer_(request_of(arguments, console)),
        migrations_(migration_options_of(arguments)) {
    if (arguments.has("--check") && !console.has_output_file())
      throw InputError("--check needs -o, the file to compare with.");
    require_folders(arguments.list("--include"));
  }

  ExitCode run() {
    const std::vector<std::string> inputs = arguments_.list("INPUT");
    is_batch_ = is_batch(inputs, console_.output, transformer_.source(), migrations_);
    if (is_batch_ && arguments_.has("--save-plan"))
      throw InputError("--save-plan takes one input, because a plan is for one source.");
    if (transformer_.calls_out()) print_to_stderr("The schema leaves this machine: it is sent to the Anthropic API.\n");
    const auto [jobs, passed_over, orphans] =
        is_batch_ ? batch_jobs(inputs, console_.output, transformer_.source(), extension(), migrations_)
                  : Batch{{{inputs.front(), console_.has_output_file() ? console_.output : "-"}}, {}};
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
    for (const std::string& file : arguments_.has("--check") ? orphans : std::vector<std::string>()) {
      print_to_stderr(fmt::format("{} is out of date: its source is gone. Delete it.\n", printable(file)));
      gate_held = false;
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
      const auto imports = std::make_shared<Imports>();
      for (std::size_t at = next++; at < jobs.size(); at = next++) {
        outcomes[at] = attempt(jobs[at], imports);
        if (is_batch_) ProgressBar::advance(jobs.size());
      }
    };
    std::vector<std::jthread> helpers;
    while (helpers.size() + 1 < jobs.size() && helpers.size() + 1 < std::thread::hardware_concurrency())
      helpers.emplace_back(work);
    work();
    helpers.clear();
    return outcomes;
  }

  // One bad file does not stop the rest.
  Outcome attempt(const Job& job, const std::shared_ptr<Imports>& imports) const {
    try {
      return convert_file(job, imports);
    } catch (InputError& error) {
      if (error.position.file.empty() && is_batch_) error.position.file = job.input;
      return {.error = error};
    } catch (const std::exception& error) {
      return {.error = InputError::in_file(job.input, error.what())};
    }
  }

  Outcome convert_file(const Job& job, const std::shared_ptr<Imports>& imports) const {
    const std::unique_ptr<Source> source = job.migrations ? manifest_of(job.folder_given, *job.migrations, migrations_)
                                                          : read_schema(job.input, migrations_);
    const Conversion conversion = transformer_.run(
        *source, import_folders(arguments_.list("--include"), job.folder_given.string(), job.input), imports);

    Outcome outcome;
    std::string text;
    if (console_.wants_json()) {
      text = pretty_json(to_json(conversion, source->name()));
    } else if (console_.format == "markdown") {
      text = to_markdown(conversion, *source, transformer_.target());
    } else {
      text = conversion.text();
      outcome.summary = ledger_summary(conversion.ledger);
    }
    if (!conversion.source_has_types) outcome.summary += "The source defines no types, so the output is empty.\n";
    Files files;
    if (arguments_.has("--save-plan"))
      files.emplace_back(arguments_.text("--save-plan"), pretty_json(conversion.saved_plan));
    files.emplace_back(job.output, std::move(text));
    if (arguments_.has("--check")) {
      outcome.verdict = out_of_date(files);
    } else {
      if (is_batch_) fs::create_directories(fs::path(job.output).parent_path());
      write_outputs(files);
    }
    outcome.verdict += judge_losses(conversion, *source);
    return outcome;
  }

  static std::string out_of_date(const Files& files) {
    std::string verdict;
    for (const auto& [path, text] : files) {
      // A checkout may have turned line ends into CRLF.
      const std::optional<std::string> present = read_bytes_if_present(path);
      if (present && replace_all(*present, "\r\n", "\n") == text) continue;
      verdict += fmt::format("{} is {}. Run the command without --check to write it.\n", printable(path),
                             present ? "out of date" : "missing");
    }
    return verdict;
  }

  std::string judge_losses(const Conversion& conversion, const Source& source) const {
    std::set<std::string> codes;
    const Ledger forbidden = transformer_.forbidden_losses(conversion);
    for (const Loss& loss : forbidden) codes.emplace(describe(loss.cause).code);
    if (forbidden.empty()) return "";
    return fmt::format("{}: --fail-on-loss {} is tripped by {} record(s): {}. Accept a code with --allow-loss.\n",
                       printable(source.name()), arguments_.text("--fail-on-loss"), forbidden.size(),
                       join({codes.begin(), codes.end()}, ", "));
  }

  const Arguments& arguments_;
  const Console& console_;
  Transformer transformer_;
  MigrationOptions migrations_;
  bool is_batch_ = false;
};

}  // namespace

Commands conversion_commands() {
  return {
      {"transform",
       "Convert a schema, and say what the conversion loses",
       "transform order.proto --to sql --vendor mysql",
       with_target_options(with_migration_options({
           required("INPUT", "",
                    "A schema file, a folder of migrations, - for standard input, or with -o several files or folders",
                    Option::Takes::Several),
           {"--from", "FORMAT", "The source format, where extension and content leave it open"},
           {"--source-vendor", "VENDOR", "The source's dialect, for a format that has several"},
           repeatable("-I,--include", "DIR", "A folder to look for imports in"),
           repeatable("--root", "TYPE", "Convert only this type and what it reaches"),
           choice("--fail-on-loss", {"data", "any"}, "Exit 1 on a loss that changes what data is valid, or on any"),
           repeatable("--allow-loss", "CODE", "A ledger code that --fail-on-loss accepts"),
           flag("--check", "Write nothing, and exit 1 if the file at -o is out of date"),
           {"--hint", "PATH", "A schema to map toward; for --to protobuf, a .proto is the previous output"},
           {"--hint-format", "FORMAT", "The hint's format, where extension and content leave it open"},
           {"--mapping", "inferred|explicit|ai",
            "How the plan is made (default: explicit with a guide, inferred with a hint)"},
           {"--guide", "PATH", "The mapping guide; for --mapping ai, free text"},
           flag("--case-sensitive", "Match labels exactly"),
           {"--model", "NAME", "For --mapping ai (default: " + anthropic::Settings{}.model + ")"},
           {"--save-plan", "PATH", "Write the plan here, for --plan"},
           {"--plan", "PATH", "Replay this plan"},
           config_option(),
       })),
       [](const Arguments& arguments, const Console& console) { return Run(arguments, console).run(); },
       {"text", "json", "markdown"}},
      migration_command(),
      {"formats",
       "List the formats and what each can hold",
       "formats",
       {},
       [](const Arguments&, const Console& console) { return console.write_report(list_formats()); }},
  };
}

}  // namespace coremodels
