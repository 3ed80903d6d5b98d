#include "cli/commands/submissions.hpp"

#include <fmt/core.h>

#include "cli/commands/folders.hpp"
#include "core/text/files.hpp"
#include "core/text/strings.hpp"
#include "formats/registry.hpp"

namespace coremodels {
namespace {

// `name=PATH`, or a bare path for the vendor's first artifact. Only the vendor's own names split at `=`.
std::pair<std::string_view, std::string> split_artifact(const Connector& connector, const std::string& argument) {
  const std::size_t equals = argument.find('=');
  for (const ArtifactKind& kind : connector.artifacts) {
    if (equals != 0 && equals != std::string::npos &&
        is_one_of(lower_case(argument.substr(0, equals)), {kind.name, kind.alias}))
      return {kind.name, argument.substr(equals + 1)};
  }
  return {connector.artifacts.front().name, argument};
}

}  // namespace

std::vector<Option> with_artifact_options(bool is_estate_required, std::vector<Option> own) {
  own.insert(own.begin(), {{"ESTATE", "", "VENDOR or VENDOR:NAME", Option::Takes::One, is_estate_required},
                           {"ARTIFACT", "", "PATH or name=PATH; - is standard input (default: the configuration's)",
                            Option::Takes::Several}});
  own.push_back(repeatable("--map", "PREFIX=GOVERNED_PREFIX", "Let a clone stand for what is governed"));
  own.push_back({"--from", "FORMAT", "For `schema`: the files' format, where extension and content leave it open"});
  own.push_back({"--source-vendor", "VENDOR", "For `schema`: the dialect of SQL files"});
  own.push_back(repeatable("-I,--include", "DIR", "For `schema`: a folder to look for imports in"));
  return with_graph_options(std::move(own));
}

Configuration::Estate Submissions::chosen() const {
  const std::string name = arguments_.text("ESTATE");
  const EstateName wanted(name);
  std::vector<std::string> names;
  Configuration::Estate chosen{name};
  for (const Configuration::Estate& estate : configuration_.estates) {
    const EstateName configured(estate.name);
    if (configured.connector.name != wanted.connector.name) continue;
    if (configured.name != wanted.name && (!wanted.name.empty() || arguments_.has("ARTIFACT"))) continue;
    names.push_back(estate.name);
    chosen = estate;
  }
  if (names.size() > 1)
    throw InputError(
        fmt::format("There are several {} estates. Name one: {}.", wanted.connector.name, join(names, ", ")));
  if (arguments_.has("ARTIFACT")) chosen.artifacts = arguments_.list("ARTIFACT");
  return chosen;
}

Submission Submissions::prepare(const Configuration::Estate& estate) const {
  return {.estate = EstateName(estate.name),
          .maps = prefix_maps(arguments_.has("--map") ? arguments_.list("--map") : estate.maps),
          .mode = compatibility_named(arguments_.text("--mode", estate.mode))};
}

Submission Submissions::open(const Configuration::Estate& estate) {
  Submission submission = prepare(estate);
  const Connector& connector = submission.estate.connector;
  const std::string& format = formats_.emplace_back(arguments_.text("--from", estate.format));
  const std::vector<std::string> includes =
      arguments_.has("--include") ? arguments_.list("--include") : estate.includes;
  require_folders(includes);
  for (const std::string& argument : estate.artifacts) {
    const auto [name, path] = split_artifact(connector, argument);
    if (path.starts_with("https://") || path.starts_with("http://"))
      throw InputError("This version reads artifacts from files only. Download it first, or pipe it in as `-`.");
    // Only a vendor whose artifacts are plain schemas takes a folder of them.
    const bool is_folder = connector.judge != nullptr && std::filesystem::is_directory(path);
    for (const std::string& file :
         is_folder ? schema_files_in(path, format.empty() ? nullptr : &source_format(format)) : std::vector{path}) {
      DecodeContext& context = contexts_.emplace_back();
      context.vendor = arguments_.text("--source-vendor");
      context.folders = import_folders(includes, is_folder ? path : "", file);
      submission.artifacts.push_back({name, sources_.emplace_back(read_source(file)).get(), &context, format});
    }
  }
  return submission;
}

Submission Submissions::named() { return open(chosen()); }

Submission Submissions::named_without_artifacts() const {
  Submission submission = prepare(chosen());
  submission.maps.clear();  // what was kept has them applied
  return submission;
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
