#include "core/audit/verdicts.hpp"

#include <algorithm>
#include <array>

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

}  // namespace

Finding finding_for(Change change) {
  const Verdict& verdict =
      *std::find_if(kVerdicts.begin(), kVerdicts.end(), [&](const Verdict& row) { return row.kind == change.kind; });
  return {verdict.section,           verdict.severity,        verdict.code,
          std::move(change.dataset), std::move(change.field), std::string(verdict.message),
          std::move(change.detail),  change.where.position()};
}

std::vector<std::string> common_codes() {
  std::vector<std::string> codes{"no-baseline", "artifact-unavailable", "check-skipped", "dataset-added",
                                 "field-added", "waiver-expired",       "waiver-unused"};
  for (const Verdict& verdict : kVerdicts) codes.emplace_back(verdict.code);
  return codes;
}

}  // namespace coremodels
