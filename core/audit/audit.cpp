#include "core/audit/audit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "core/audit/gaps.hpp"
#include "core/compare/compare.hpp"
#include "core/compare/digests.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

struct Verdict {
  Change::Kind kind;
  std::string_view code;
  Section section;
  Severity severity;
  std::string_view message;
};

using enum Change::Kind;
using enum Section;
using enum Severity;

// The severities protect those who read the data.
constexpr auto kVerdicts = std::to_array<Verdict>({
    {DatasetAdded, "dataset-unmapped", Coverage, Warning,
     "The dataset is not governed. Import the artifact to govern it."},
    {FieldAdded, "field-unmapped", Coverage, Warning, "The field is not governed. Import the artifact to govern it."},
    {FieldsUnknown, "schema-missing", Coverage, Error, "The dataset has governed fields, and now declares no schema."},
    {DatasetRemoved, "dataset-removed", Drift, Error, "The governed dataset is gone."},
    {FieldRemoved, "field-removed", Drift, Error, "The governed field is gone."},
    {TypeChanged, "field-type-drift", Drift, Error, "The field has another kind of type."},
    {TypeWidened, "field-type-widened", Drift, Warning, "The field's type now holds more values."},
    {TypeNarrowed, "field-type-narrowed", Drift, Warning, "The field's type now holds fewer values."},
    {NowOptional, "field-now-optional", Drift, Error, "Readers can no longer count on a value."},
    {NowRequired, "field-now-required", Drift, Warning, "The field must now have a value."},
    {KeyChanged, "key-changed", Drift, Error, "The primary key changed."},
    {EnumWidened, "enum-widened", Drift, Error, "Values that the governed taxonomy forbids may now arrive."},
    {EnumRemoved, "enum-constraint-removed", Drift, Error, "The field is no longer held to the governed values."},
    {EnumNarrowed, "enum-narrowed", Drift, Warning, "The field allows fewer values."},
    {ConstraintRelaxed, "constraint-relaxed", Drift, Warning, "A governed constraint no longer holds."},
    {ConstraintTightened, "constraint-tightened", Drift, Warning, "A constraint is new or stricter."},
    {LineageRemoved, "lineage-removed", Drift, Warning, "A governed lineage edge is gone."},
    {NumberChanged, "field-number-changed", Drift, Error, "The field's wire number changed."},
    {ContractRemoved, "contract-removed", Drift, Error, "The contract is no longer enforced."},
    {CursorChanged, "cursor-changed", Drift, Warning,
     "The cursor moved, so an incremental sync may skip or repeat rows."},
    {DefinitionChanged, "definition-changed", Drift, Warning, "A rule that bears on valid data changed."},
});
static_assert(kVerdicts.size() == static_cast<std::size_t>(DefinitionChanged) + 1);

Finding judge(Change change) {
  const Verdict& verdict =
      *std::find_if(kVerdicts.begin(), kVerdicts.end(), [&](const Verdict& row) { return row.kind == change.kind; });
  return {verdict.section,           verdict.severity,        verdict.code,
          std::move(change.dataset), std::move(change.field), std::string(verdict.message),
          std::move(change.detail),  change.where.position()};
}

std::vector<std::pair<std::string, std::string>> measure(const GovernedEstate& governed, const Estate& fresh) {
  std::unordered_map<std::string_view, const Type*> known;
  for (const Dataset& dataset : governed.estate.datasets) {
    known[governed.estate.type_of(dataset).path] = &governed.estate.type_of(dataset);
  }
  std::size_t known_datasets = 0;
  std::size_t known_fields = 0;
  std::size_t fields = 0;
  for (const Dataset& dataset : fresh.datasets) {
    const Type& type = fresh.type_of(dataset);
    fields += type.elements.size();
    const auto found = known.find(type.path);
    if (found == known.end()) continue;
    ++known_datasets;
    std::unordered_set<std::string_view> names;
    for (const Element& element : found->second->elements) names.insert(element.name);
    for (const Element& element : type.elements) known_fields += names.count(element.name);
  }
  std::size_t nodes = 0;
  std::size_t mapped = 0;
  const auto count_node = [&](const Facts& facts) {
    ++nodes;
    mapped += has(facts, Feature::Mapping) ? 1U : 0U;
  };
  for (const Type& type : governed.estate.schema.types) {
    count_node(type.facts);
    for (const Element& element : type.elements) count_node(element.facts);
  }
  return {
      {"Datasets (estate)", std::to_string(fresh.datasets.size())},
      {"Datasets governed", fmt::format("{} / {}", known_datasets, fresh.datasets.size())},
      {"Fields governed", fmt::format("{} / {}", known_fields, fields)},
      {"Governed nodes with canonical mappings",
       fmt::format("{} / {} ({}%)", mapped, nodes, nodes > 0 ? 100 * mapped / nodes : 0)},
      {"Last import", governed.record.imported_at.empty() ? "never" : governed.record.imported_at},
  };
}

}  // namespace

std::size_t Audit::count(Severity severity) const {
  return static_cast<std::size_t>(std::count_if(findings.begin(), findings.end(),
                                                [&](const Finding& finding) { return finding.severity == severity; }));
}

Audit audit(const Connector& connector, GovernedEstate governed, Reading fresh, bool allow_no_baseline) {
  Audit result{governed.record.vendor,    governed.record.name, measure(governed, fresh.estate), {},
               fingerprint(fresh.estate), fresh.lossiness};
  for (const Rule& rule : connector.rules) {
    rule.check(fresh.estate, [&](const Type& dataset, std::string message, std::string detail) {
      result.findings.push_back({Conformance, rule.severity, rule.code, dataset.path, "", std::move(message),
                                 std::move(detail), dataset.where.position()});
    });
  }
  if (governed.estate.datasets.empty()) {
    result.findings.push_back(
        {Coverage,
         allow_no_baseline ? Info : Error,
         "no-baseline",
         result.estate,
         "",
         "Nothing was imported for this estate, so nothing was compared.",
         fmt::format("Run `coremodels import {}` on the artifact that you trust.", connector.name),
         {}});
  } else {
    for (const auto& [artifact, subjects] : assume_unchanged(connector, governed.estate, fresh.estate)) {
      result.findings.push_back(
          {Coverage,
           Warning,
           "check-skipped",
           result.estate,
           "",
           fmt::format("{} governed dataset(s) could not be checked in full without '{}'.", subjects.size(), artifact),
           abbreviate(join({subjects.begin(), subjects.end()}, ", "), 1000),
           {}});
    }
    for (Change& change : learn(connector, governed.estate, fresh.estate).fields)
      result.findings.push_back(judge(std::move(change)));
    for (Change& change : compare(governed.estate, fresh.estate)) result.findings.push_back(judge(std::move(change)));
  }
  // Findings on one subject stay in the order of the comparison and of the rules.
  std::stable_sort(result.findings.begin(), result.findings.end(), [](const Finding& a, const Finding& b) {
    return std::tie(a.severity, a.section, a.dataset, a.field) < std::tie(b.severity, b.section, b.dataset, b.field);
  });
  return result;
}

}  // namespace coremodels
