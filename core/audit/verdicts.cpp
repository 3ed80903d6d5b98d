#include "core/audit/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "core/model/subjects.hpp"
#include "core/text/unicode.hpp"

namespace coremodels {
namespace {

struct Verdict {
  Change::Kind kind;
  std::string_view code;
  Section section;
  Severity severity;
  std::string_view message{};
};

using enum Change::Kind;
using enum Section;
using enum Severity;

// A change that has values is told by them, and needs no message here.
constexpr auto kVerdicts = std::to_array<Verdict>({
    {DatasetAdded, "dataset-unmapped", Coverage, Warning,
     "The dataset is not governed. Import the artifact to govern it."},
    {FieldAdded, "field-unmapped", Coverage, Warning, "The field is not governed. Import the artifact to govern it."},
    {FieldsUnknown, "schema-missing", Coverage, Error, "The dataset has governed fields, and now declares no schema."},
    {NotCompared, "not-compared", Coverage, Error},
    {DatasetRemoved, "dataset-removed", Drift, Error, "The governed dataset is gone."},
    {FieldRemoved, "field-removed", Drift, Error, "The governed field is gone."},
    {FieldRenamed, "field-removed", Drift, Error},
    {TypeRenamed, "field-type-drift", Drift, Error},
    {TypeChanged, "field-type-drift", Drift, Error},
    {TypeWidened, "field-type-widened", Drift, Warning},
    {TypeNarrowed, "field-type-narrowed", Drift, Warning},
    {NowOptional, "field-now-optional", Drift, Error},
    {NowRequired, "field-now-required", Drift, Warning},
    {KeyChanged, "key-changed", Drift, Error},
    {EnumWidened, "enum-widened", Drift, Error},
    {EnumRemoved, "enum-constraint-removed", Drift, Error},
    {EnumNarrowed, "enum-narrowed", Drift, Warning},
    {ConstraintRelaxed, "constraint-relaxed", Drift, Warning},
    {ConstraintTightened, "constraint-tightened", Drift, Warning},
    {LineageRemoved, "lineage-removed", Drift, Warning, "A governed lineage edge is gone."},
    {NumberChanged, "field-number-changed", Drift, Error},
    {ContractRemoved, "contract-removed", Drift, Error, "The contract is no longer enforced."},
    {CursorChanged, "cursor-changed", Drift, Warning},
    {DefinitionChanged, "definition-changed", Drift, Warning},
    {NoteChanged, "definition-changed", Drift, Info},
});
static_assert(kVerdicts.size() == static_cast<std::size_t>(NoteChanged) + 1);

// Two long texts are shown from just before where they part.
std::string went(const Change& change) {
  constexpr std::size_t kLongest = 110;
  constexpr std::size_t kLead = 30;
  const auto& [before, after] = change.text;
  const auto common = static_cast<std::size_t>(
      std::mismatch(before.begin(), before.end(), after.begin(), after.end()).first - before.begin());
  const std::size_t start = common + kLead > kLongest ? first_bytes(before, common - kLead).size() : 0;
  const auto shown = [&](const std::string& text) {
    return text.empty() ? "none" : (start > 0 ? "…" : "") + abbreviate(std::string_view(text).substr(start), kLongest);
  };
  if (before == after) return fmt::format("{}The {} changed inside {}.", change.part, change.what, shown(before));
  return fmt::format("{}The {} went from {} to {}.", change.part, change.what, shown(before), shown(after));
}

std::string detail_of(const Change& change) {
  if (!change.detail.empty()) return change.detail;
  if (change.kind == FieldAdded) return change.text.after;
  if (change.kind == CursorChanged) return "An incremental sync may skip or repeat rows.";
  if (change.kind != NotCompared) return "";
  const std::string& cause = (change.fact.after != nullptr ? change.fact.after : change.fact.before)->explanation;
  return cause + (cause.empty() ? "" : " ") +
         "It is not understood, and may define data. Check it by hand, then waive or accept it.";
}

}  // namespace

Finding finding_for(const Change& change) {
  const Verdict& verdict = kVerdicts.at(static_cast<std::size_t>(change.kind));
  return {.section = verdict.section,
          .severity = verdict.severity,
          .code = verdict.code,
          .dataset = change.dataset,
          .field = change.field,
          .message = verdict.message.empty() ? went(change) : std::string(verdict.message),
          .detail = detail_of(change),
          .position = change.where.position(),
          .before = change.text.before,
          .after = change.text.after,
          .uses = change.uses};
}

void Examples::add(const Change& change, Finding& finding) {
  if (finding.severity != Error || change.route == nullptr || searches_left_-- <= 0) return;
  if (std::optional<Example> example = comparison_.example_of(change, shown_))
    finding.example = std::make_shared<const Example>(std::move(*example));
}

Finding narrowed_to(Finding finding, std::vector<Use> uses) {
  const Use own{finding.dataset, finding.field};
  if (!uses.empty() && finding.uses.contains(own) && std::find(uses.begin(), uses.end(), own) == uses.end()) {
    finding.dataset = uses.front().dataset;
    finding.field = uses.front().field;
    finding.example = nullptr;
  }
  finding.uses = {std::make_shared<const std::vector<Use>>(std::move(uses)), "", finding.uses.is_cut};
  return finding;
}

void merge_repeats(std::vector<Finding>& findings, std::size_t own) {
  std::map<std::string, std::size_t> firsts;
  std::map<std::size_t, std::set<Use>> merged;
  std::vector<Finding> kept;
  const auto add_uses = [](const Finding& finding, bool with_itself, std::set<Use>& uses) {
    if (with_itself && finding.direction.empty()) uses.insert({finding.dataset, finding.field});
    for (std::size_t at = 0; at < finding.uses.size(); ++at) uses.insert(finding.uses[at]);
  };
  for (std::size_t at = 0; at < findings.size(); ++at) {
    Finding& finding = findings[at];
    const Position& place = finding.position;
    const std::string key =
        fmt::format("{}\n{}:{}\n{}\n{}\n{}\n{}\n{}", place.file, place.line, place.column, name_of(finding.severity),
                    finding.code, finding.message + finding.baseline + std::string(finding.direction), finding.detail,
                    finding.code.ends_with("-removed") ? split_subject(finding.subject()).back() : "");
    const auto [first, is_new] = firsts.try_emplace(key, kept.size());
    if (is_new || place.line == 0 || at < own) {
      kept.push_back(std::move(finding));
      continue;
    }
    const auto [uses, is_first_repeat] = merged.try_emplace(first->second);
    if (is_first_repeat) add_uses(kept[first->second], first->second >= own, uses->second);
    add_uses(finding, true, uses->second);
    kept[first->second].uses.is_cut |= finding.uses.is_cut;
  }
  for (const auto& [at, uses] : merged)
    kept[at].uses = {std::make_shared<const std::vector<Use>>(uses.begin(), uses.end()), "", kept[at].uses.is_cut};
  findings = std::move(kept);
}

std::vector<std::string> common_codes() {
  std::vector<std::string> codes{
      "no-baseline",     "artifact-unavailable", "check-skipped",      "dataset-added",          "field-added",
      "waiver-expired",  "waiver-unused",        "migration-edited",   "migration-out-of-order", "migration-fails",
      "data-dropped",    "operation-removed",    "security-tightened", "downstream-broken",      "relation-moved",
      "access-withdrawn"};
  for (const Verdict& verdict : kVerdicts) {
    if (std::find(codes.begin(), codes.end(), verdict.code) == codes.end()) codes.emplace_back(verdict.code);
  }
  return codes;
}

}  // namespace coremodels
