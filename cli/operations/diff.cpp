#include <future>

#include "cli/operations/gate.hpp"
#include "connectors/schema/schema.hpp"
#include "connectors/schema/tables.hpp"
#include "core/audit/verdicts.hpp"
#include "core/compare/digests.hpp"
#include "core/text/calendar.hpp"
#include "core/text/digest.hpp"
#include "core/transform/context.hpp"
#include "formats/sql/migrations/folder.hpp"

namespace coremodels {
namespace {

Reading read_version(const Artifact* file) {
  if (file == nullptr) return {};
  Reading reading = schema_files::connector().read({*file});
  // Its `definitions` can be converted, but what breaks a client is in its paths.
  const Fact* swagger = find(reading.estate.schema.facts, Feature::NativeNote, "swagger");
  if (swagger != nullptr && !file->format.empty())
    throw InputError(swagger->where, "The document is an OpenAPI description, and no JSON Schema.");
  return reading;
}

// Each side has imports of its own, so large ones are read at the same time.
std::pair<Reading, Reading> read_versions(const FileVersions& file) {
  constexpr std::size_t kWorthAThread = 1U << 17U;
  const bool is_large = file.before != nullptr && file.after != nullptr &&
                        file.before->source->bytes().size() > kWorthAThread &&
                        file.before->context->imports != file.after->context->imports;
  if (!is_large) return {read_version(file.before), read_version(file.after)};
  std::future<Reading> after = std::async(std::launch::async, read_version, file.after);
  return {read_version(file.before), after.get()};
}

}  // namespace

Report diff_schemas(const std::string& title, const std::vector<FileVersions>& files, Compatibility mode,
                    const Gate& gate) {
  std::vector<Audit> verdict{{std::string(kDiffVendor), title}};
  Audit& result = verdict.front();
  std::vector<Finding> of_imports;
  std::size_t types_before = 0;
  std::size_t types_after = 0;
  std::string fingerprints;
  for (const FileVersions& file : files) {
    if (!file.obstacle.empty()) {
      result.findings.push_back({.section = Section::Coverage,
                                 .severity = Severity::Error,
                                 .code = "not-compared",
                                 .dataset = file.name,
                                 .field = "",
                                 .message = file.obstacle,
                                 .position = {file.name, 1, 1},
                                 .baseline = file.baseline});
      continue;
    }
    auto [before, after] = read_versions(file);
    schema_files::bring_to_one_dialect(before, after);
    result.lossiness.insert(result.lossiness.end(), after.lossiness.begin(), after.lossiness.end());
    types_before += before.estate.datasets.size();
    types_after += after.estate.datasets.size();
    fingerprints += fingerprint(after.estate);
    for (Finding& finding : schema_files::judge(std::move(before.estate), std::move(after.estate), mode)) {
      const bool is_own = finding.position.line == 0 || file.after == nullptr ||
                          sql::migrations::is_manifest(*file.after->source) ||
                          finding.position.file == file.after->source->name();
      if (finding.position.line == 0) finding.position = {file.name, 1, 1};
      finding.baseline = file.baseline;
      (is_own ? result.findings : of_imports).push_back(std::move(finding));
    }
  }
  const std::size_t own = result.findings.size();
  std::move(of_imports.begin(), of_imports.end(), std::back_inserter(result.findings));
  merge_repeats(result.findings, own);
  result.fingerprint = files.size() == 1 ? fingerprints : digest16(fingerprints);
  result.metrics = {{"Mode", mode == Compatibility::Backward  ? "backward"
                             : mode == Compatibility::Forward ? "forward"
                                                              : "full"},
                    {"Files compared", std::to_string(files.size())},
                    {"Types (old)", std::to_string(types_before)},
                    {"Types (new)", std::to_string(types_after)}};
  const std::string now = current_timestamp();
  gate.policy.apply(verdict, now.substr(0, now.find('T')), false);
  return gate.report_on(std::move(verdict), true);
}

}  // namespace coremodels
