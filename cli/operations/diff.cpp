#include "cli/operations/gate.hpp"
#include "connectors/schema/schema.hpp"
#include "core/compare/digests.hpp"
#include "core/text/calendar.hpp"
#include "core/text/digest.hpp"

namespace coremodels {

Report diff_schemas(const std::string& title, const std::vector<Versions>& files, Compatibility mode,
                    const Gate& gate) {
  std::vector<Audit> verdict{{std::string(kDiffVendor), title}};
  Audit& result = verdict.front();
  std::size_t types_before = 0;
  std::size_t types_after = 0;
  std::string fingerprints;
  for (const Versions& file : files) {
    const Reading before = file.before != nullptr ? schema_files::connector().read({*file.before}) : Reading{};
    const Reading after = file.after != nullptr ? schema_files::connector().read({*file.after}) : Reading{};
    for (Finding& finding : schema_files::judge(before.estate, after.estate, mode)) {
      if (finding.position.line == 0) finding.position = {file.name, 1, 1};
      result.findings.push_back(std::move(finding));
    }
    result.lossiness.insert(result.lossiness.end(), after.lossiness.begin(), after.lossiness.end());
    types_before += before.estate.datasets.size();
    types_after += after.estate.datasets.size();
    fingerprints += fingerprint(after.estate);
  }
  result.fingerprint = files.size() == 1 ? fingerprints : digest16(fingerprints);
  result.metrics = {{"Mode", mode == Compatibility::Full       ? "full"
                             : mode == Compatibility::Backward ? "backward"
                                                               : "forward"},
                    {"Files compared", std::to_string(files.size())},
                    {"Types (old)", std::to_string(types_before)},
                    {"Types (new)", std::to_string(types_after)}};
  const std::string now = current_timestamp();
  gate.policy.apply(verdict, now.substr(0, now.find('T')), false);
  return gate.report_on(std::move(verdict), true);
}

}  // namespace coremodels
