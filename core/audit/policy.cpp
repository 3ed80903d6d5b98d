#include "core/audit/policy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "core/audit/verdicts.hpp"
#include "core/model/subjects.hpp"
#include "core/text/passwords.hpp"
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

// Finds the waivers of a finding without trying each. A pattern is filed under its longest piece of plain text, and is
// tried only on the subjects that hold that clue.
class WaiverIndex {
 public:
  void add(const Waiver& waiver, std::size_t number) {
    codes_.insert(waiver.code);
    std::vector<std::string> pieces = split_subject(without_passwords(waiver.subject), '*');
    if (pieces.size() == 1) return exact_[waiver.code + ' ' + pieces.front()].push_back(number);
    const std::string clue = *std::max_element(
        pieces.begin(), pieces.end(), [](const std::string& a, const std::string& b) { return a.size() < b.size(); });
    clue_sizes_.insert(clue.size());
    patterns_[clue].push_back({number, waiver.code, std::move(pieces)});
  }

  bool has(std::string_view code) const { return codes_.contains(code); }
  // In the order of the configuration.
  std::set<std::size_t> covering(std::string_view code, const std::string& subject) const {
    std::set<std::size_t> numbers;
    if (const auto named = exact_.find(std::string(code) + ' ' + subject); named != exact_.end())
      numbers.insert(named->second.begin(), named->second.end());
    for (const std::size_t size : clue_sizes_) {
      for (std::size_t at = 0; at + size <= subject.size() && (size > 0 || at == 0); ++at) {
        const auto filed = patterns_.find(subject.substr(at, size));
        if (filed == patterns_.end()) continue;
        for (const Pattern& pattern : filed->second) {
          if (pattern.code == code && matches(pattern.pieces, subject)) numbers.insert(pattern.number);
        }
      }
    }
    return numbers;
  }

 private:
  struct Pattern {
    std::size_t number;
    std::string code;
    std::vector<std::string> pieces;
  };

  std::unordered_map<std::string, std::vector<std::size_t>> exact_;
  std::unordered_map<std::string, std::vector<Pattern>> patterns_;
  std::set<std::size_t> clue_sizes_;
  std::set<std::string, std::less<>> codes_;
};

bool has_expired(const Waiver& waiver, const std::string& today) {
  return !waiver.until.empty() && waiver.until < today;
}

void waive(const std::vector<Waiver>& waivers, const std::string& today, Audit& audit, std::vector<bool>& is_used) {
  WaiverIndex index;
  for (std::size_t at = 0; at < waivers.size(); ++at) {
    if (is_for(waivers[at], audit) && !has_expired(waivers[at], today)) index.add(waivers[at], at);
  }
  const auto waiver_of = [&](const Finding& finding, const Use& place) {
    const std::set<std::size_t> covering = index.covering(finding.code, place.subject());
    for (const std::size_t number : covering) is_used[number] = true;
    return covering.empty() ? nullptr : &waivers[*covering.begin()];
  };
  const auto list = [&](Finding finding, const Waiver& waiver) {
    audit.waived.push_back({std::move(finding), without_passwords(waiver.reason), waiver.until});
  };
  std::erase_if(audit.findings, [&](Finding& finding) {
    if (!index.has(finding.code)) return false;
    // A waiver covers the uses that it names. One of the shared type itself covers all.
    const Use own{finding.dataset, finding.field};
    const Waiver* whole = finding.uses.contains(own) ? nullptr : waiver_of(finding, own);
    std::map<const Waiver*, std::vector<Use>> uses;
    for (std::size_t at = 0; at < finding.uses.size(); ++at)
      uses[waiver_of(finding, finding.uses[at])].push_back(finding.uses[at]);
    if (whole != nullptr) list(finding, *whole);
    const std::vector<Use> rest = std::move(uses[nullptr]);
    uses.erase(nullptr);
    if (whole != nullptr || uses.empty()) return whole != nullptr;
    for (auto& [waiver, covered] : uses) list(narrowed_to(finding, std::move(covered)), *waiver);
    finding = narrowed_to(finding, rest);
    return rest.empty() && !finding.uses.is_cut;
  });
}

}  // namespace

void Policy::apply(std::vector<Audit>& audits, const std::string& today, bool are_all_estates) const {
  std::vector<bool> is_used(waivers.size());
  for (Audit& audit : audits) waive(waivers, today, audit, is_used);
  for (std::size_t at = 0; at < waivers.size(); ++at) {
    const Waiver& waiver = waivers[at];
    const auto first =
        std::find_if(audits.begin(), audits.end(), [&](const Audit& audit) { return is_for(waiver, audit); });
    if (first == audits.end()) continue;
    const auto flag = [&](std::string_view code, std::string message) {
      first->findings.push_back({Section::Coverage, Severity::Warning, code, without_passwords(waiver.subject), "",
                                 std::move(message), without_passwords(waiver.reason), waiver.position});
    };
    // A diff sees only some files, and another run may need the waiver.
    const bool saw_its_estate = first->vendor != kDiffVendor && (are_all_estates || !waiver.estate.empty());
    if (has_expired(waiver, today)) {
      flag("waiver-expired", fmt::format("The waiver of {} ended on {}.", waiver.code, waiver.until));
    } else if (!is_used[at] && saw_its_estate) {
      flag("waiver-unused", fmt::format("The waiver of {} matches no finding. Remove it.", waiver.code));
    }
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
