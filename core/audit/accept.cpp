#include "core/audit/accept.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/audit/audit.hpp"
#include "core/audit/gaps.hpp"
#include "core/audit/meanings.hpp"
#include "core/audit/mover.hpp"
#include "core/audit/verdicts.hpp"
#include "core/model/subjects.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"

namespace coremodels {
namespace {

using Subjects = std::set<std::string>;

// The one of `subjects` that is this one, or holds it.
const std::string* naming(const Subjects& subjects, const Use& place) {
  const std::string subject = place.subject();
  for (std::size_t end = place.dataset.size();; end = std::min(subject.find('.', end + 1), subject.size())) {
    if (const auto found = subjects.find(subject.substr(0, end)); found != subjects.end()) return &*found;
    if (end == subject.size()) return nullptr;
  }
}

std::vector<Finding> drift_of(const Connector& connector, Estate governed, Estate fresh) {
  std::vector<Finding> findings;
  for (const Change& change : learn(connector, governed, fresh).fields) findings.push_back(finding_for(change));
  for (Finding& finding : drift_between(connector, governed, fresh, Compatibility::Unnamed)) {
    if (!finding.is_of_missing_input) {
      findings.push_back(std::move(finding));
    } else if (finding.before.empty()) {
      throw InputError(fmt::format("Nothing is accepted, because governed types would be lost. {} {}", finding.message,
                                   finding.detail));
    }
  }
  return findings;
}

// Tells the mover what the named subjects mean for each finding.
class Selection {
 public:
  Selection(const std::vector<std::string>& subjects, Mover& mover)
      : named_(subjects.begin(), subjects.end()), unused_(named_), mover_(mover) {}

  // The finding as far as it is named, if it is at all.
  std::optional<Finding> take(Finding finding) {
    const Use own{finding.dataset, finding.field};
    const bool stands_for_uses = !finding.uses.contains(own);
    if (stands_for_uses && take(own, finding, "")) return finding;
    std::vector<Use> taken;
    for (std::size_t at = 0; at < finding.uses.size(); ++at) {
      if (is_named(finding.uses[at])) taken.push_back(finding.uses[at]);
    }
    if (taken.empty()) return std::nullopt;
    const bool are_all = taken.size() == finding.uses.size() && !finding.uses.is_cut;
    if (are_all && stands_for_uses) mover_.add(own);
    for (const Use& one : taken) take(one, finding, stands_for_uses && !are_all ? own.dataset : "");
    return are_all ? finding : narrowed_to(std::move(finding), std::move(taken));
  }

  bool is_named(const Use& place) const { return named_.empty() || naming(named_, place) != nullptr; }
  const Subjects& unused() const { return unused_; }
  const std::string* use(const Use& place) {
    const std::string* subject = naming(named_, place);
    if (subject != nullptr) unused_.erase(*subject);
    return subject;
  }

 private:
  bool take(const Use& place, const Finding& finding, const std::string& shared) {
    if (!is_named(place)) return false;
    const std::string* subject = use(place);
    if (subject == nullptr || *subject == place.dataset) mover_.add({place.dataset, ""});
    mover_.add(place, shared);
    // A field that was renamed takes its new name with it.
    if (finding.code == "field-removed" && !finding.after.empty()) {
      std::vector<std::string> path = split_subject(place.field);
      path.back() = subject_part(finding.after);
      mover_.add({place.dataset, join(path, ".")});
    }
    return true;
  }

  Subjects named_;
  Subjects unused_;
  Mover& mover_;
};

[[noreturn]] void refuse_unchanged(const std::string& subject, const std::vector<Finding>& findings) {
  std::vector<std::string> changed;
  changed.reserve(findings.size());
  for (const Finding& finding : findings) changed.push_back(finding.subject());
  throw InputError(fmt::format("There is nothing to accept for '{}': an audit has no finding on it.{}", subject,
                               did_you_mean(subject, changed)));
}

std::vector<Finding> select(const std::vector<Finding>& findings, Selection& selection, Mover& mover) {
  std::vector<Finding> settled;
  std::map<std::string, bool> is_whole;  // whether all findings on the dataset are settled
  for (const Finding& finding : findings) {
    if (!finding.implied_by.empty()) continue;
    std::optional<Finding> taken = selection.take(finding);
    is_whole.try_emplace(finding.dataset, true).first->second &= taken.has_value();
    if (taken) settled.push_back(std::move(*taken));
  }
  for (const Finding& finding : findings) {
    if (finding.implied_by.empty()) continue;
    if (const auto others = is_whole.find(finding.implied_by); others != is_whole.end() && others->second) {
      mover.add({finding.dataset, ""});
    } else if (std::optional<Finding> taken = selection.take(finding)) {
      settled.push_back(std::move(*taken));
    }
  }
  return settled;
}

}  // namespace

std::vector<Finding> accept(const Connector& connector, Estate& governed, Estate fresh,
                            const std::vector<std::string>& subjects) {
  Estate reviewed = governed;
  std::vector<Finding> findings =
      connector.review != nullptr ? connector.review(reviewed, fresh) : std::vector<Finding>();
  assume_unchanged(connector, reviewed, fresh);
  for (Finding& finding : drift_of(connector, std::move(reviewed), fresh)) findings.push_back(std::move(finding));
  Mover mover(governed, fresh);
  Selection selection(subjects, mover);
  std::vector<Finding> settled = select(findings, selection, mover);
  if (!settled.empty()) {
    // A type there may be made of others, which no finding names.
    if (subjects.empty() && connector.judge != nullptr) mover.add_everything();
    const Meanings meanings(governed);
    mover.run();
    meanings.restore(governed);
  }
  std::set<std::string> told;
  for (const Finding& finding : settled) told.insert(finding.subject());
  for (Finding& finding :
       refresh_meanings(governed, fresh, [&](const Use& place) { return selection.is_named(place); })) {
    selection.use({finding.dataset, finding.field});
    if (!told.contains(finding.subject())) settled.push_back(std::move(finding));
  }
  if (!selection.unused().empty()) refuse_unchanged(*selection.unused().begin(), findings);

  Estate moved = subjects.empty() ? Estate() : governed;
  if (!subjects.empty() && connector.review != nullptr) connector.review(moved, fresh);
  for (const Finding& finding :
       subjects.empty() ? std::vector<Finding>() : drift_of(connector, std::move(moved), fresh)) {
    for (std::size_t at = 0; at <= finding.uses.size(); ++at) {
      const Use place = at < finding.uses.size() ? finding.uses[at] : Use{finding.dataset, finding.field};
      if (!selection.is_named(place)) continue;
      throw InputError(fmt::format(
          "'{}' cannot be accepted alone, because another type defines it. Name that type as well, or use --all.",
          place.subject()));
    }
  }
  return settled;
}

}  // namespace coremodels
