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
#include "formats/registry.hpp"

namespace coremodels {
namespace {

namespace fs = std::filesystem;

struct Outcome {
  Ledger ledger;        // for standard error, unless --quiet; empty where the result has it
  std::string remark;   // likewise
  std::string verdict;  // why the gate failed; empty if it held
  std::optional<InputError> error;
};

// What this program wrote is UTF-8: a plan, and a hint that is the output's previous version.
Text read_text(const std::string& path, std::string_view option, const std::string& output,
               const Arguments& arguments) {
  const bool is_ours = option == "--plan" || real_path_of(path) == real_path_of(output);
  const auto open = option == "--hint" ? peek_source : read_source;
  const std::unique_ptr<Source> source = open(path, is_ours ? "" : encoding_of(arguments));
  return Text{source->name(), source->bytes()};
}

// The folder of outputs is its own hint from the first run on, before it is there.
bool has_hint_folder(const Arguments& arguments, const Console& console, Plurality plurality) {
  const std::string hint = arguments.text("--hint");
  if (hint.empty()) return false;
  const bool is_folder = fs::is_directory(hint);
  if (plurality == Plurality::Batch)
    return is_folder || real_path_of(fs::path(hint) / "file") == real_path_of(fs::path(console.output) / "file");
  if (is_folder)
    throw InputError::in_file(hint, "A folder of hints needs -o with a folder. For one output, name one file.");
  return false;
}

TransformRequest request_of(const Arguments& arguments, const Console& console, Plurality plurality) {
  for (const auto& [option, needed] : {std::pair{"--hint-format", "--hint"}, {"--allow-loss", "--fail-on-loss"}}) {
    if (arguments.has(option) && !arguments.has(needed))
      throw InputError(fmt::format("{} requires {}.", option, needed));
  }
  const auto read = [&](const char* option) -> std::optional<Text> {
    if (!arguments.has(option)) return std::nullopt;
    return read_text(arguments.text(option), option, console.output, arguments);
  };
  TransformRequest request = target_of(arguments, workspace_of(arguments).configuration);
  request.from = arguments.text("--from");
  request.source_vendor = arguments.text("--source-vendor");
  request.encoding = encoding_of(arguments);
  request.roots = arguments.list("--root");
  request.mapping = arguments.text("--mapping");
  if (has_hint_folder(arguments, console, plurality)) {
    request.hint_folder = arguments.text("--hint");
  } else {
    request.hint = read("--hint");
  }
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

// Those of what is written; the first is the one that a folder's outputs get.
std::vector<std::string_view> output_extensions(const Arguments& arguments, const Console& console) {
  if (console.wants_json()) return {".json"};
  if (console.format == "markdown") return {".md"};
  const Format& target = target_format(arguments.text("--to"));
  return {target.extensions.begin(), target.extensions.end()};
}

class Run {
 public:
  Run(const Arguments& arguments, const Console& console)
      : arguments_(arguments),
        console_(console),
        inputs_(arguments.list("INPUT")),
        migrations_(migration_options_of(arguments)),
        plurality_(plurality_of(inputs_, console.output, output_extensions(arguments, console),
                                arguments.text("--from").empty() ? nullptr : &source_format(arguments.text("--from")),
                                migrations_)),
        request_(request_of(arguments, console, plurality_)),
        transformer_(request_) {
    if (arguments.has("--check") && !console.has_output_file())
      throw InputError("--check needs -o, the file to compare with.");
    if (is_batch() && arguments.has("--save-plan"))
      throw InputError("--save-plan takes one input, because a plan is for one source.");
    require_folders(arguments.list("--include"));
  }

  ExitCode run() {
    if (transformer_.calls_out()) print_to_stderr("The schema leaves this machine: it is sent to the Anthropic API.\n");
    const auto [jobs, passed_over, orphans] = find_jobs();
    for (const std::string& file : passed_over) {
      console_.inform(fmt::format("{} is passed over: it holds no schema that can be recognised.\n", printable(file)));
    }
    std::vector<Outcome> outcomes =
        plurality_ == Plurality::OneModel ? std::vector{convert_model(jobs)} : run_all(jobs);
    tell(jobs, outcomes);

    std::vector<InputError> errors;
    bool gate_held = true;
    for (const Outcome& outcome : outcomes) {
      if (outcome.error) errors.push_back(*outcome.error);
      print_to_stderr(outcome.verdict);
      gate_held &= outcome.verdict.empty();
    }
    for (const std::string& file : arguments_.has("--check") ? orphans : std::vector<std::string>()) {
      print_to_stderr(fmt::format("{} is out of date: its source is gone. Delete it.\n", printable(file)));
      gate_held = false;
    }
    if (!errors.empty()) return console_.fail(errors);
    if (is_batch() && console_.wants_json()) print(pretty_json(listing_of(jobs)));
    return gate_held ? kGateHeld : kGateFailed;
  }

 private:
  bool is_batch() const { return plurality_ == Plurality::Batch; }
  bool result_has_ledger() const { return console_.wants_json() || console_.format == "markdown"; }
  std::string sole_output() const { return console_.has_output_file() ? console_.output : "-"; }

  Batch find_jobs() const {
    if (plurality_ == Plurality::One) return {{{inputs_.front(), sole_output()}}, {}};
    if (!is_batch()) return model_jobs(inputs_, console_.output, transformer_.source(), migrations_);
    return batch_jobs(inputs_, console_.output, transformer_.source(), output_extensions(arguments_, console_).front(),
                      migrations_);
  }

  // The files of a folder share one summary, in which each path has its file.
  void tell(const std::vector<Job>& jobs, std::vector<Outcome>& outcomes) const {
    Ledger all;
    for (std::size_t at = 0; at < outcomes.size(); ++at) {
      Outcome& outcome = outcomes[at];
      if (is_batch() && !outcome.error)
        console_.inform(printable(fmt::format("{} → {}", jobs[at].input, jobs[at].output)) + "\n");
      console_.inform(outcome.remark);
      for (Loss& loss : outcome.ledger) {
        if (outcomes.size() > 1) loss.path.insert(0, jobs[at].input + ": ");
        all.push_back(std::move(loss));
      }
    }
    if (!result_has_ledger() && std::ranges::any_of(outcomes, [](const Outcome& outcome) { return !outcome.error; }))
      console_.inform(ledger_summary(all, arguments_.has("--verbose")));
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
        if (is_batch()) ProgressBar::advance(jobs.size());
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
      if (error.position.file.empty() && is_batch()) error.position.file = job.input;
      return {.error = error};
    } catch (const std::exception& error) {
      return {.error = InputError::in_file(job.input, error.what())};
    }
  }

  ModelFile open(const Job& job) const {
    return {job.migrations ? manifest_of(job.folder_given, *job.migrations, migrations_)
                           : read_schema(job.input, migrations_),
            import_folders(arguments_.list("--include"), job.folder_given.string(), job.input)};
  }

  // A file that is new has no hint.
  Transformer with_own_hint(const Job& job) const {
    TransformRequest request = request_;
    const std::string hint = hint_for(job, console_.output, request.hint_folder, transformer_.target());
    if (!hint.empty()) request.hint = read_text(hint, "--hint", job.output, arguments_);
    if (hint.empty() && lower_case(request.mapping) == "inferred") request.mapping.clear();
    return Transformer(std::move(request));
  }

  Outcome convert_file(const Job& job, const std::shared_ptr<Imports>& imports) const {
    const auto [source, folders] = open(job);
    return deliver(request_.hint_folder.empty() ? transformer_.run(*source, folders, imports)
                                                : with_own_hint(job).run(*source, folders, imports),
                   source->name(), job.output);
  }

  Outcome convert_model(const std::vector<Job>& jobs) const {
    const std::vector<ModelFile> files = collect(jobs, [&](const Job& job) { return open(job); });
    if (files.size() == 1)
      return deliver(transformer_.run(*files[0].source, files[0].folders), files[0].source->name(), sole_output());
    const fs::path first = real_path_of(fs::path(inputs_.front()) / ".");
    const std::string name =
        inputs_.size() == 1 ? stem_of(first.has_filename() ? first : first.parent_path()) : "model";
    return deliver(transformer_.run(files, name), join(inputs_, ", "), sole_output());
  }

  Outcome deliver(Conversion conversion, const std::string& source_name, const std::string& output) const {
    std::string text = console_.wants_json()           ? pretty_json(to_json(conversion, source_name))
                       : console_.format == "markdown" ? to_markdown(conversion, source_name, transformer_.target())
                                                       : conversion.text();
    Outcome outcome;
    if (!conversion.source_has_types) outcome.remark = "The source defines no types, so the output is empty.\n";
    Files files;
    if (arguments_.has("--save-plan"))
      files.emplace_back(arguments_.text("--save-plan"), pretty_json(conversion.saved_plan));
    files.emplace_back(output, std::move(text));
    if (arguments_.has("--check")) {
      outcome.verdict = out_of_date(files);
    } else {
      if (is_batch()) fs::create_directories(fs::path(output).parent_path());
      write_outputs(files);
    }
    outcome.verdict += judge_losses(conversion, source_name);
    if (!result_has_ledger() && !console_.quiet) outcome.ledger = std::move(conversion.ledger);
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

  std::string judge_losses(const Conversion& conversion, const std::string& source_name) const {
    std::set<std::string> codes;
    const Ledger forbidden = transformer_.forbidden_losses(conversion);
    for (const Loss& loss : forbidden) codes.emplace(describe(loss.cause).code);
    if (forbidden.empty()) return "";
    return fmt::format("{}: --fail-on-loss {} is tripped by {} record(s): {}. Accept a code with --allow-loss.\n",
                       printable(source_name), arguments_.text("--fail-on-loss"), forbidden.size(),
                       join({codes.begin(), codes.end()}, ", "));
  }

  const Arguments& arguments_;
  const Console& console_;
  std::vector<std::string> inputs_;
  MigrationOptions migrations_;
  Plurality plurality_;
  TransformRequest request_;
  Transformer transformer_;
};

}  // namespace

Commands conversion_commands() {
  return {
      {"transform",
       "Convert a schema, and say what the conversion loses",
       "transform order.proto --to sql --vendor mysql",
       with_target_options(with_migration_options({
           required("INPUT", "",
                    "A schema file, a folder of migrations, or - for standard input; several, or a folder, are one "
                    "model unless -o names a folder",
                    Option::Takes::Several),
           {"--from", "FORMAT", "The source format, where extension and content leave it open"},
           {"--source-vendor", "VENDOR", "The source's dialect, for a format that has several"},
           repeatable("-I,--include", "DIR", "A folder to look for imports in"),
           repeatable("--root", "TYPE", "Convert only this type and what it reaches"),
           choice("--fail-on-loss", {"data", "any"}, "Exit 1 on a loss that changes what data is valid, or on any"),
           repeatable("--allow-loss", "CODE", "A ledger code that --fail-on-loss accepts"),
           flag("--check", "Write nothing, and exit 1 if the file at -o is out of date"),
           {"--hint", "PATH",
            "A schema to map toward, or a folder with one for each output; for --to protobuf, a .proto is the previous "
            "output"},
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
