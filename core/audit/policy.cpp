#include "core/audit/policy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/model/subjects.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

bool matches(const std::vector<std::string>& pieces, std::string_view text) {
  if (pieces.size() == 1) return text == pieces.front();
  if (!text.starts_with(pieces.front())) return false;
  text.remove_prefix(pieces.front().size());
  for (std::size_t at = 1; at + 1 < pieces.size(); ++at) {
    const std::size_t found = text.find(pieces[at]);
    if (found == std::string_view::npos) return false;
    text.remove_prefix(found + pieces[at].size());
  }
  return text.ends_with(pieces.back());
}

bool is_for(const Waiver& waiver, const Audit& audit) {
  return is_one_of(waiver.estate, {"", audit.vendor, audit.vendor + ":" + audit.estate});
}

// Whether it matched any finding.
bool waive(const Waiver& waiver, Audit& audit) {
  const std::vector<std::string> pieces = split_subject(waiver.subject, '*');
  const auto is_covered = [&](const Finding& finding) {
    return finding.code == waiver.code && matches(pieces, finding.subject());
  };
  std::erase_if(audit.findings, [&](const Finding& finding) {
    if (!is_covered(finding)) return false;
    audit.waived.push_back({finding, waiver.reason, waiver.until});
    return true;
  });
  return std::any_of(audit.waived.rbegin(), audit.waived.rend(),
                     [&](const Waived& waived) { return is_covered(waived.finding); });
}

}  // namespace

void Policy::apply(std::vector<Audit>& audits, const std::string& today, bool are_all_estates) const {
  for (const Waiver& waiver : waivers) {
    const auto first =
        std::find_if(audits.begin(), audits.end(), [&](const Audit& audit) { return is_for(waiver, audit); });
    if (first == audits.end()) continue;
    const auto flag = [&](std::string_view code, std::string message) {
      first->findings.push_back({Section::Coverage, Severity::Warning, code, waiver.subject, "", std::move(message),
                                 waiver.reason, waiver.position});
    };
    if (!waiver.until.empty() && waiver.until < today) {
      flag("waiver-expired", fmt::format("The waiver of {} ended on {}.", waiver.code, waiver.until));
      continue;
    }
    bool is_used = false;
    for (Audit& audit : audits) is_used |= is_for(waiver, audit) && waive(waiver, audit);
    // A diff sees only some files, and another run may need the waiver.
    const bool saw_its_estate = first->vendor != kDiffVendor && (are_all_estates || !waiver.estate.empty());
    if (!is_used && saw_its_estate)
      flag("waiver-unused", fmt::format("The waiver of {} matches no finding. Remove it.", waiver.code));
  }
  for (Audit& audit : audits) {
    for (Finding& finding : audit.findings) {
      if (const auto chosen = severities.find(finding.code); chosen != severities.end())
        finding.severity = chosen->second;
    }
    audit.sort();
  }
}

}  // namespace coremodels
