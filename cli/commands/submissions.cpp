#include "cli/commands/submissions.hpp"

#include <fmt/core.h>

#include "core/text/strings.hpp"

namespace coremodels {
namespace {

// Where all estates are audited at once, the option is for those that have such classes.
std::vector<std::string> protect_of(const Configuration::Estate& estate, const Arguments& arguments) {
  const Connector& connector = EstateName(estate.name).connector;
  const bool is_named = arguments.has("ESTATE") || arguments.has("PATH");
  if (!arguments.has("--protect") || (connector.protections.empty() && !is_named)) return estate.protect;
  const std::vector<std::string> known(connector.protections.begin(), connector.protections.end());
  if (known.empty()) throw InputError(fmt::format("--protect does not apply to {}.", connector.title));
  std::vector<std::string> classes;
  for (const std::string& given : split(join(arguments.list("--protect"), ","), ',')) {
    if (std::find(known.begin(), known.end(), classes.emplace_back(lower_case(trim(given)))) == known.end())
      throw InputError(fmt::format("--protect takes {}, not '{}'.", join(known, " | "), given));
  }
  return classes;
}

}  // namespace

std::vector<Option> with_artifact_options(bool is_estate_required, std::vector<Option> own) {
  own.insert(own.begin(), {{"ESTATE", "", "VENDOR or VENDOR:NAME", Option::Takes::One, is_estate_required},
                           {"ARTIFACT", "",
                            "PATH, name=PATH or name=https://...; - is standard input (default: the configuration's)",
                            Option::Takes::Several}});
  own.push_back(repeatable("--map", "PREFIX=GOVERNED_PREFIX", "Let a clone stand for what is governed"));
  own.push_back({"--from", "FORMAT", "For `schema`: the files' format, where extension and content leave it open"});
  own.push_back({"--source-vendor", "VENDOR", "For `schema`: the dialect of SQL files"});
  own.push_back(repeatable("-I,--include", "DIR", "For `schema`: a folder to look for imports in"));
  return with_graph_options(with_trust_options(with_migration_options(std::move(own))));
}

Configuration::Estate with_flags(Configuration::Estate estate, const Arguments& arguments) {
  if (arguments.has("--map")) estate.maps = arguments.list("--map");
  if (arguments.has("--include")) estate.includes = arguments.list("--include");
  estate.protect = protect_of(estate, arguments);
  estate.mode = arguments.text("--mode", estate.mode);
  estate.format = arguments.text("--from", estate.format);
  estate.source_vendor = arguments.text("--source-vendor", estate.source_vendor);
  estate.migrations = migration_options_of(arguments, estate.migrations);
  return estate;
}

Submission Submissions::open(Configuration::Estate estate) {
  Intake& intake = intakes_.emplace_back(access_, with_flags(std::move(estate), arguments_));
  intake.add_listed();
  const std::vector<std::string>& problems = intake.submission().fetch_problems;
  if (!problems.empty()) throw InputError(problems.front());
  Submission submission = intake.submission();
  submission.rules = arguments_.text("--rules");
  return submission;
}

Submission Submissions::named() {
  Configuration::Estate estate = configuration_.estate_named(arguments_.text("ESTATE"), arguments_.has("ARTIFACT"));
  if (arguments_.has("ARTIFACT")) estate.artifacts = arguments_.list("ARTIFACT");
  return open(std::move(estate));
}

// With no maps, because what was kept has them applied.
Submission Submissions::named_without_artifacts() const {
  const Configuration::Estate estate = configuration_.estate_named(arguments_.text("ESTATE"), false);
  return {.estate = EstateName(estate.name),
          .mode = compatibility_named(arguments_.text("--mode", estate.mode)),
          .protect = protect_of(estate, arguments_)};
}

std::vector<Submission> Submissions::configured() {
  if (configuration_.estates.empty()) {
    throw InputError(fmt::format("Name an estate and its artifacts, or list `estates` in {}.",
                                 configuration_.file.empty() ? "a coremodels.yaml" : configuration_.file));
  }
  std::vector<Submission> all;
  all.reserve(configuration_.estates.size());
  for (const Configuration::Estate& estate : configuration_.estates) all.push_back(open(estate));
  return all;
}

Submission Submissions::open_version(const Connector& vendor, const Artifact& first, const char* option) {
  Configuration::Estate estate{std::string(vendor.name), arguments_.list(option)};
  std::vector<Configuration::Estate> listed = configuration_.estates;
  std::erase_if(listed, [&](const Configuration::Estate& one) { return &EstateName(one.name).connector != &vendor; });
  if (listed.size() == 1) estate.protect = listed.front().protect;
  Submission submission = open(std::move(estate));
  submission.artifacts.insert(submission.artifacts.begin(), {vendor.artifacts.front().name, first.source});
  return submission;
}

std::vector<EstateVersions> Submissions::versions_of(const std::vector<FileVersions>& files) {
  const bool is_one_file = !files.empty() && std::ranges::all_of(files, [&](const FileVersions& file) {
    return file.name == files.front().name && file.before != nullptr && file.after != nullptr;
  });
  const Connector* vendor = is_one_file ? vendor_of(files.front()) : nullptr;
  if (vendor == nullptr) {
    for (const char* option : {"--old", "--new", "--protect"}) {
      if (arguments_.has(option))
        throw InputError(fmt::format("{} is for two artifacts of a vendor, such as two dbt manifests.", option));
    }
    return {};
  }
  if (files.size() > 1 && arguments_.has("--old")) throw InputError("--old goes with one old version, not several.");
  const Submission after = open_version(*vendor, *files.front().after, "--new");
  return collect(files, [&](const FileVersions& file) {
    return EstateVersions{open_version(*vendor, *file.before, "--old"), after, file.baseline};
  });
}

}  // namespace coremodels
