#include "cli/mcp/tools/artifacts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/mcp/schemas.hpp"
#include "connectors/registry.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::mcp {
namespace {

using namespace schema;

void for_each_page(const Value& artifacts, const auto& take) {
  for (const Member& artifact : artifacts.members()) {
    if (artifact.value.is_string()) take(artifact.key, artifact.value.text());
    for (const Value& page : artifact.value.items()) take(artifact.key, page.text());
  }
}

void require_first_artifact(const Submission& submission, bool takes_paths) {
  const ArtifactKind& first = submission.estate.connector.artifacts.front();
  if (std::ranges::any_of(submission.artifacts, [&](const Artifact& artifact) { return artifact.name == first.name; }))
    return;
  const Value problems = Value::object({{"fetchProblems", Value::strings(submission.fetch_problems)}});
  throw InputError(fmt::format(
      "No usable artifact '{}' ({}), so nothing was done. Give its text in `artifacts`{} or an https URL in "
      "`artifactUrls`.{}",
      first.name, first.description, takes_paths ? ", a local file in `artifactPaths`" : "",
      submission.fetch_problems.empty() ? "" : "\n" + compact_json(problems)));
}

}  // namespace

Member map_argument(std::string_view description) { return {"map", map(text(), description)}; }

std::vector<std::string> maps_of(const Call& call) {
  return collect<std::string>(call["map"].members(),
                              [](const Member& prefix) { return prefix.key + "=" + prefix.value.text(); });
}

std::vector<Member> artifact_arguments() {
  const auto vendors = collect<std::string>(all_connectors(), &Connector::name);
  const Value pages = any_of({text(), texts()});
  return {project_id(),
          {"vendor", text(join(vendors, " | "))},
          {"projectName", text("The estate's name, where the vendor has several.")},
          {"artifacts", map(pages,
                            "Artifact name to its text; a list is the pages of one reply. "
                            "get_vendor_integration_status lists the names.")},
          {"artifactUrls", map(pages, "Artifact name to a public https URL.")},
          {"artifactPaths",
           map(pages, "Artifact name to a local file. With none of the three, those of coremodels.yaml are read.")},
          {"spaces", texts("Ids or names of spaces; none means the whole project.")},
          map_argument("Prefix to governed prefix, so that a clone stands for what is governed."),
          {"sourceFormat", text("For the vendor `schema`: the format, where the content leaves it open.")},
          {"sourceVendor", text("For the vendor `schema`: the dialect of SQL.")},
          migrations_argument(),
          placeholders_argument()};
}

std::unique_ptr<Intake> gather_artifacts(const Call& call) {
  const bool has_own = call.has("artifacts") || call.has("artifactUrls") || call.has("artifactPaths");
  Configuration::Estate estate = call.configuration().estate_named(call.estate(), has_own);
  if (call.has("map")) estate.maps = maps_of(call);
  estate.mode = call.text("mode", estate.mode);
  estate.format = call.text("sourceFormat", estate.format);
  estate.source_vendor = call.text("sourceVendor", estate.source_vendor);
  estate.migrations = call.migration_options(estate.migrations);
  auto intake = std::make_unique<Intake>(call.host.access, std::move(estate));
  if (!has_own) intake->add_listed();
  for_each_page(call["artifacts"], [&](const auto& name, const auto& page) { intake->add_text(name, page); });
  for_each_page(call["artifactPaths"], [&](const auto& name, const auto& path) { intake->add_path(name, path); });
  for_each_page(call["artifactUrls"], [&](const auto& name, const auto& url) { intake->add_url(name, url); });
  require_first_artifact(intake->submission(), !call.host.is_remote());
  return intake;
}

}  // namespace coremodels::mcp
