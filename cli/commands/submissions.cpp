#include "cli/commands/submissions.hpp"

#include <fmt/core.h>

namespace coremodels {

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

Submission Submissions::open(Configuration::Estate estate) {
  if (arguments_.has("--map")) estate.maps = arguments_.list("--map");
  if (arguments_.has("--include")) estate.includes = arguments_.list("--include");
  estate.mode = arguments_.text("--mode", estate.mode);
  estate.format = arguments_.text("--from", estate.format);
  estate.source_vendor = arguments_.text("--source-vendor", estate.source_vendor);
  estate.migrations = migration_options_of(arguments_, estate.migrations);
  Intake& intake = intakes_.emplace_back(access_, std::move(estate));
  intake.add_listed();
  const std::vector<std::string>& problems = intake.submission().fetch_problems;
  if (!problems.empty()) throw InputError(problems.front());
  return intake.submission();
}

Submission Submissions::named() {
  Configuration::Estate estate = configuration_.estate_named(arguments_.text("ESTATE"), arguments_.has("ARTIFACT"));
  if (arguments_.has("ARTIFACT")) estate.artifacts = arguments_.list("ARTIFACT");
  return open(std::move(estate));
}

// With no maps, because what was kept has them applied.
Submission Submissions::named_without_artifacts() const {
  const Configuration::Estate estate = configuration_.estate_named(arguments_.text("ESTATE"), false);
  return {.estate = EstateName(estate.name), .mode = compatibility_named(arguments_.text("--mode", estate.mode))};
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

}  // namespace coremodels
