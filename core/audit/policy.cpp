#include "core/audit/policy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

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
    std::vector<std::string> pieces = split_subject(without_passwords(waiver.subject), '*');
    if (pieces.size() == 1) return exact_[waiver.code + ' ' + pieces.front()].push_back(number);
    const std::string clue = *std::max_element(
        pieces.begin(), pieces.end(), [](const std::string& a, const std::string& b) { return a.size() < b.size(); });
    clue_sizes_.insert(clue.size());
    patterns_[clue].push_back({number, waiver.code, std::move(pieces)});
  }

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
};

bool has_expired(const Waiver& waiver, const std::string& today) {
  return !waiver.until.empty() && waiver.until < today;
}

void waive(const std::vector<Waiver>& waivers, const std::string& today, Audit& audit, std::vector<bool>& is_used) {
  WaiverIndex index;
  for (std::size_t at = 0; at < waivers.size(); ++at) {
    if (is_for(waivers[at], audit) && !has_expired(waivers[at], today)) index.add(waivers[at], at);
  }
  std::erase_if(audit.findings, [&](const Finding& finding) {
    const std::set<std::size_t> covering = index.covering(finding.code, finding.subject());
    for (const std::size_t number : covering) is_used[number] = true;
    if (covering.empty()) return false;
    const Waiver& first = waivers[*covering.begin()];
    audit.waived.push_back({finding, without_passwords(first.reason), first.until});
    return true;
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
