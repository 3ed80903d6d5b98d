#include "cli/operations/diff.hpp"

#include "cli/operations/file_verdicts.hpp"
#include "core/audit/verdicts.hpp"
#include "core/text/calendar.hpp"
#include "core/text/digest.hpp"
#include "formats/sql/migrations/folder.hpp"

namespace coremodels {

Audit compare_schemas(const std::string& title, const std::vector<FileVersions>& files, Compatibility mode,
                      const std::string& rules) {
  Audit result{std::string(kDiffVendor), title};
  std::vector<Finding> of_imports;
  std::size_t types_before = 0;
  std::size_t types_after = 0;
  std::string fingerprints;
  for (FileVerdict& one : judge_files(files, mode, rules)) {
    const FileVersions& file = *one.file;
    result.lossiness.insert(result.lossiness.end(), one.lossiness.begin(), one.lossiness.end());
    types_before += one.types.before;
    types_after += one.types.after;
    fingerprints += one.fingerprint;
    for (Finding& finding : one.findings) {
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
  return result;
}

Report diff_schemas(const std::string& title, const std::vector<FileVersions>& files, Compatibility mode,
                    const Gate& gate, const std::string& rules) {
  return report_on_diffs({compare_schemas(title, files, mode, rules)}, gate, true);
}

Report report_on_diffs(std::vector<Audit> diffs, Gate gate, bool is_one_estate) {
  // A waiver of a vendor, or of one of its estates, holds in each diff of that.
  std::vector<Waiver> waivers;
  for (Waiver& waiver : gate.policy.waivers) {
    const std::string estate = waiver.estate;
    const auto names = [&](const std::string& name) { return name == estate || name.starts_with(estate + ":"); };
    waivers.push_back(waiver);
    for (const Audit& diff : diffs) {
      if (estate.empty() || (!names(diff.drawn_as) && (is_one_estate || !names(diff.estate)))) continue;
      waiver.estate = diff.vendor + ":" + diff.estate;
      waivers.push_back(waiver);
    }
  }
  gate.policy.waivers = std::move(waivers);
  const std::string now = current_timestamp();
  gate.policy.apply(diffs, now.substr(0, now.find('T')), false);
  return gate.report_on(std::move(diffs), is_one_estate);
}

}  // namespace coremodels
