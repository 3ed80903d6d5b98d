#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/feature.hpp"
#include "core/text/value.hpp"

namespace coremodels {

enum class LossKind : std::uint8_t {
  Omission,
  ConstraintRelaxation,
  ConstraintTightening,
  TypeApproximation,
  StructuralChange,
  NameChange,
  SemanticNarrowing,
};

std::string_view name_of(LossKind kind);
// Whether the target then accepts other data than the source does.
constexpr bool changes_data(LossKind kind) { return kind <= LossKind::TypeApproximation; }

enum class Cause : std::uint8_t {
  TypeDropped,
  FieldDropped,
  EnumValueDropped,
  RecursionCut,
  TargetUnmatched,
  BoundDropped,
  LengthDropped,
  PatternDropped,
  FormatDropped,
  CardinalityDropped,
  EnumNotEnforced,
  EnumZeroValue,
  RequiredNotEnforced,
  ExclusivityDropped,
  ConditionDropped,
  KeyDropped,
  ConstraintDropped,
  TypeWidened,
  RecordClosed,
  UntypedNarrowed,
  LengthBounded,
  TypeNarrowed,
  ConstraintAdded,
  EdgeRelaxed,
  EdgeTightened,
  TypeApproximated,
  TypeUnresolved,
  EnumRespelled,
  FieldTransformed,
  AbsentAsNull,
  AbsentAsEmpty,
  AliasInlined,
  InheritanceFlattened,
  InheritanceNested,
  Wrapped,
  UnionSplit,
  BranchesReordered,
  ExtraPropertiesField,
  NestedTable,
  ChildTable,
  TableSplit,
  JsonValue,
  TypeInlined,
  Reshaped,
  NameChanged,
  DescriptionDropped,
  DefaultDropped,
  IndexDropped,
  MappingDropped,
  NamespaceDropped,
  ImportDropped,
  ServiceDropped,
  NumberDropped,
  PrecisionWidened,
  AnnotationDropped,
  InputIgnored,
};

// U+0000, NaN, the infinities and years outside 1 to 9999. They touch nearly every field, so summaries only count them.
constexpr bool is_edge(Cause cause) { return cause == Cause::EdgeRelaxed || cause == Cause::EdgeTightened; }

struct CauseInfo {
  Cause cause;
  std::string_view code;  // scripts match on it: never renamed
  LossKind kind;
};

const CauseInfo& describe(Cause cause);
// What `--fail-on-loss data` fails on, and a summary leads with.
inline bool changes_data(Cause cause) { return changes_data(describe(cause).kind) && !is_edge(cause); }
std::span<const CauseInfo> all_causes();
// Why a fact of this feature is in the ledger when no encoder accounts for it.
Cause cause_when_lost(Feature feature);

struct Loss {
  Cause cause;
  std::string path;
  std::string explanation;
  Position position{};
};

using Ledger = std::vector<Loss>;

// A record's file is named only when it is not `main_file`.
Value to_json(const Ledger& ledger, std::string_view main_file);

}  // namespace coremodels
