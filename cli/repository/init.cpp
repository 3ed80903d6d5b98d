#include <fmt/core.h>

#include <set>

#include "cli/commands/program.hpp"
#include "cli/repository/commands.hpp"
#include "cli/repository/inventory.hpp"
#include "cli/repository/pipelines.hpp"
#include "core/report/markdown.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "core/text/yaml.hpp"

namespace coremodels {

namespace fs = std::filesystem;

namespace {

bool is_taken(const std::string& path) { return fs::exists(fs::symlink_status(path)); }

// Goes to its top, and gives its files, less those that git ignores and hidden ones.
std::vector<std::string> enter_repository() {
  const Finished top = run_program({"git", "rev-parse", "--show-toplevel"}, false);
  if (top.has_succeeded) fs::current_path(top.output.substr(0, top.output.size() - 1));
  const Finished listed = run_program({"git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"}, false);
  if (top.has_succeeded && !listed.has_succeeded) throw InputError("git could not list the repository's files.");
  std::set<std::string> files;
  for (std::string& file : top.has_succeeded ? split(listed.output, '\0') : FileTree().files_in(".")) {
    const bool is_hidden = file.starts_with('.') || file.find("/.") != std::string::npos;
    if (!is_hidden && is_utf8(file) && FileTree().entry_at(file) == FileTree::Entry::File)
      files.insert(std::move(file));
  }
  return {files.begin(), files.end()};
}

// One for each estate, and none of those `taken`.
std::vector<std::string> names_for(const std::vector<Inventory::Estate>& estates, std::set<std::string> taken) {
  return collect(estates, [&](const Inventory::Estate& estate) {
    const fs::path place = estate.place;
    std::string words = fs::is_directory(place) ? place : place.parent_path() / stem_of(place);
    if (estate.place == ".") words = "top";
    std::ranges::replace_if(
        words, [](char letter) { return is_ascii(letter) && !is_word_character(letter); }, '-');
    const bool is_alone = std::ranges::count(estates, estate.vendor, &Inventory::Estate::vendor) == 1;
    const std::string wanted = is_alone && estate.vendor != "schema" ? estate.vendor : estate.vendor + ":" + words;
    std::string name = wanted;
    for (int number = 2; !taken.insert(name).second; ++number)
      name = fmt::format("{}:{}-{}", estate.vendor, words, number);
    return name;
  });
}

std::string estates_as_yaml(const std::vector<Inventory::Estate>& estates, const std::vector<std::string>& names) {
  const auto one_or_list = [](const std::vector<std::string>& all) {
    return all.size() == 1 ? all.front() : Value::strings(all);
  };
  Value all;
  for (std::size_t at = 0; at < estates.size(); ++at) {
    const Inventory::Estate& estate = estates[at];
    Value& entry = all.slot("estates").slot(names[at]);
    entry.slot("artifacts").add(estate.artifact, one_or_list(estate.paths));
    if (!estate.format.empty()) entry.add("from", estate.format);
    if (!estate.includes.empty()) entry.add("include", one_or_list(estate.includes));
  }
  return yaml_text(all);
}

bool names_path(const Configuration& configuration, const std::string& path) {
  return std::ranges::any_of(configuration.estates, [&](const Configuration::Estate& estate) {
    return std::ranges::any_of(estate.artifacts, [&](const std::string& artifact) {
      return is_within(real_path_of(path), real_path_of(artifact.substr(artifact.find('=') + 1)));
    });
  });
}

std::string service_of(const Arguments& arguments) {
  if (arguments.has("--ci")) return arguments.text("--ci");
  if (arguments.has("--action") || is_taken(".github/workflows")) return "github";
  const std::string origin = run_program({"git", "config", "remote.origin.url"}, false).output;
  return is_taken(".gitlab-ci.yml") || origin.find("gitlab") != std::string::npos ? "gitlab" : "github";
}

class Setup {
 public:
  explicit Setup(Inventory found) : found_(std::move(found)) {}

  void add_configuration() {
    const std::string file =
        is_taken("coremodels.yml") && !is_taken("coremodels.yaml") ? "coremodels.yml" : "coremodels.yaml";
    std::set<std::string> taken;
    if (is_taken(file)) {
      const Configuration configuration = read_configuration(file);
      for (const Configuration::Estate& estate : configuration.estates) taken.insert(estate.name);
      const auto is_named = [&](const std::string& path) { return names_path(configuration, path); };
      for (Inventory::Estate& estate : found_.estates) std::erase_if(estate.paths, is_named);
      std::erase_if(found_.estates, [](const Inventory::Estate& estate) { return estate.paths.empty(); });
    } else if (found_.estates.empty()) {
      throw InputError(fmt::format(
          "The repository has no schema, migration, API description or dbt project that can be read.{}",
          found_.notes.empty() ? ""
                               : fmt::format(" {}: {}", found_.notes.begin()->first, found_.notes.begin()->second)));
    }
    names_ = names_for(found_.estates, taken);
    const std::string estates = estates_as_yaml(found_.estates, names_);
    std::string text = "# What `coremodels diff --against GIT_REF` checks.\n" + estates;
    for (const auto& [path, note] : found_.notes)
      text += fmt::format("# {}\n", replace_all(printable(fmt::format("{}: {}", path, note)), "\n", " "));
    if (!add(file, text) && !found_.estates.empty())
      advice_.push_back(fmt::format("{} does not name these. To check them, add:\n\n{}", file,
                                    trim(markdown::code_block(estates, "yaml"))));
  }

  void add_github_workflow(const std::string& action) {
    if (!add(".github/workflows/coremodels.yml", github_workflow(action)) || !action.empty()) return;
    advice_.emplace_back("Set the repository's variable COREMODELS_REPOSITORY to the OWNER/NAME of coremodels.");
  }

  void add_gitlab_job() {
    const std::optional<std::string> pipeline = FileTree().read(".gitlab-ci.yml");
    const bool is_apart = is_taken(".gitlab-ci.yml") && (is_taken(".gitlab/coremodels.yml") ||
                                                         pipeline.value_or("").find("coremodels") == std::string::npos);
    if (!add(is_apart ? ".gitlab/coremodels.yml" : ".gitlab-ci.yml", gitlab_job())) return;
    if (is_apart) advice_.emplace_back("Add `.gitlab/coremodels.yml` to the `include` of .gitlab-ci.yml.");
    advice_.emplace_back("Set the project's variable COREMODELS_REPOSITORY to the address of coremodels.");
  }

  void write() const {
    for (const auto& [path, text] : files_) fs::create_directories(fs::absolute(path).parent_path());
    write_outputs(files_);
  }

  Report report(bool is_dry_run) const {
    Value estates = Value::array();
    std::string text = "# Init\n\n";
    if (!found_.estates.empty()) text += markdown::table_head({"Estate", "Holds", "Where"});
    for (std::size_t at = 0; at < names_.size(); ++at) {
      const Inventory::Estate& estate = found_.estates[at];
      estates.push(
          Value::object({{"name", names_[at]}, {"kind", estate.kind}, {"paths", Value::strings(estate.paths)}}));
      text +=
          markdown::row({names_[at], estate.kind, estate.paths.size() > 1 ? join(estate.paths, ", ") : estate.place});
    }
    text += found_.estates.empty() ? "The configuration names all that was found.\n\n" : "\n";
    Value notes = Value::array();
    for (const auto& [path, note] : found_.notes) {
      notes.push(Value::object({{"path", path}, {"note", note}}));
      text += fmt::format("- {}: {}\n", markdown::text(path), markdown::text(note));
    }
    const std::vector<std::string> written = collect(files_, &Files::value_type::first);
    for (const std::string& path : written)
      text += fmt::format("- {} {}.\n", is_dry_run ? "Would write" : "Wrote", path);
    for (const std::string& path : kept_) text += fmt::format("- Kept {} as it is.\n", path);
    for (const std::string& advice : advice_) text += fmt::format("\n{}\n", advice);
    return {Value::object({{"dryRun", is_dry_run},
                           {"estates", std::move(estates)},
                           {"notes", std::move(notes)},
                           {"written", Value::strings(written)},
                           {"kept", Value::strings(kept_)},
                           {"markdown", text}}),
            text};
  }

 private:
  // False if the file is there already.
  bool add(const std::string& path, const std::string& text) {
    if (is_taken(path)) {
      kept_.push_back(path);
      return false;
    }
    files_.emplace_back(path, text);
    return true;
  }

  Inventory found_;
  std::vector<std::string> names_;
  Files files_;
  std::vector<std::string> kept_;
  std::vector<std::string> advice_;
};

void require_action(const std::string& action) {
  const auto is_plain = [](char letter) { return is_word_character(letter) || is_among(letter, "-./@"); };
  const std::vector<std::string> parts = split(action, '@');
  if (parts.size() != 2 || parts.back().empty() || parts.front().find('/', 1) == std::string::npos ||
      !std::ranges::all_of(action, is_plain))
    throw InputError(fmt::format("--action takes OWNER/NAME@REF, not '{}'.", action));
}

ExitCode run_init(const Arguments& arguments, const Console& console) {
  if (arguments.has("--action")) require_action(arguments.text("--action"));
  Console reporter = console;
  if (console.has_output_file()) reporter.output = fs::absolute(console.output);
  Setup setup(take_inventory(enter_repository()));
  const std::string service = service_of(arguments);
  if (arguments.has("--action") && service != "github") throw InputError("--action goes with --ci github.");
  setup.add_configuration();
  if (service == "github") setup.add_github_workflow(arguments.text("--action"));
  if (service == "gitlab") setup.add_gitlab_job();
  if (!arguments.has("--dry-run")) setup.write();
  return reporter.write_report(setup.report(arguments.has("--dry-run")));
}

}  // namespace

Command init_command() {
  return {
      "init",
      "Find what a repository holds, and write coremodels.yaml and a pipeline that checks it",
      "init --ci gitlab",
      {choice("--ci", {"github", "gitlab", "none"}, "The pipeline's service (default: the repository's, or github)"),
       {"--action", "OWNER/NAME@REF", "Where GitHub finds coremodels (default: as the repository's variables say)"},
       flag("--dry-run", "Say what it would write, and write nothing")},
      run_init};
}

}  // namespace coremodels
