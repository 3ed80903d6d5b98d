#include "core/transform/ledger.hpp"

#include <array>
#include "core/text/collections.hpp"

namespace coremodels {
namespace {

using enum Cause;
using enum LossKind;

constexpr auto kCauses = std::to_array<CauseInfo>({
    {TypeDropped, "type-dropped", Omission},
    {FieldDropped, "field-dropped", Omission},
    {EnumValueDropped, "enum-value-dropped", Omission},
    {RecursionCut, "recursion-cut", Omission},
    {TargetUnmatched, "target-unmatched", Omission},
    {BoundDropped, "bound-dropped", ConstraintRelaxation},
    {LengthDropped, "length-dropped", ConstraintRelaxation},
    {PatternDropped, "pattern-dropped", ConstraintRelaxation},
    {FormatDropped, "format-dropped", ConstraintRelaxation},
    {CardinalityDropped, "cardinality-dropped", ConstraintRelaxation},
    {EnumNotEnforced, "enum-not-enforced", ConstraintRelaxation},
    {EnumZeroValue, "enum-zero-value", ConstraintRelaxation},
    {RequiredNotEnforced, "required-not-enforced", ConstraintRelaxation},
    {ExclusivityDropped, "exclusivity-dropped", ConstraintRelaxation},
    {ConditionDropped, "condition-dropped", ConstraintRelaxation},
    {KeyDropped, "key-dropped", ConstraintRelaxation},
    {ConstraintDropped, "constraint-dropped", ConstraintRelaxation},
    {TypeWidened, "type-widened", ConstraintRelaxation},
    {RecordClosed, "record-closed", ConstraintTightening},
    {UntypedNarrowed, "untyped-narrowed", ConstraintTightening},
    {LengthBounded, "length-bounded", ConstraintTightening},
    {TypeNarrowed, "type-narrowed", ConstraintTightening},
    {ConstraintAdded, "constraint-added", ConstraintTightening},
    {EdgeRelaxed, "edge-value", ConstraintRelaxation},
    {EdgeTightened, "edge-value", ConstraintTightening},
    {TypeApproximated, "type-approximated", TypeApproximation},
    {TypeUnresolved, "type-unresolved", TypeApproximation},
    {EnumRespelled, "enum-respelled", TypeApproximation},
    {FieldTransformed, "field-transformed", TypeApproximation},
    {AbsentAsNull, "absent-as-null", StructuralChange},
    {AbsentAsEmpty, "absent-as-empty", StructuralChange},
    {AliasInlined, "alias-inlined", StructuralChange},
    {InheritanceFlattened, "inheritance-flattened", StructuralChange},
    {InheritanceNested, "inheritance-nested", StructuralChange},
    {Wrapped, "wrapped", StructuralChange},
    {UnionSplit, "union-split", StructuralChange},
    {BranchesReordered, "branches-reordered", StructuralChange},
    {ExtraPropertiesField, "extra-properties-field", StructuralChange},
    {NestedTable, "nested-table", StructuralChange},
    {ChildTable, "child-table", StructuralChange},
    {TableSplit, "table-split", StructuralChange},
    {JsonValue, "json-value", StructuralChange},
    {TypeInlined, "type-inlined", StructuralChange},
    {Reshaped, "reshaped", StructuralChange},
    {NameChanged, "name-changed", NameChange},
    {DescriptionDropped, "description-dropped", SemanticNarrowing},
    {DefaultDropped, "default-dropped", SemanticNarrowing},
    {IndexDropped, "index-dropped", SemanticNarrowing},
    {MappingDropped, "mapping-dropped", SemanticNarrowing},
    {NamespaceDropped, "namespace-dropped", SemanticNarrowing},
    {ImportDropped, "import-dropped", SemanticNarrowing},
    {ServiceDropped, "service-dropped", SemanticNarrowing},
    {NumberDropped, "number-dropped", SemanticNarrowing},
    {PrecisionWidened, "precision-widened", SemanticNarrowing},
    {AnnotationDropped, "annotation-dropped", SemanticNarrowing},
    {InputIgnored, "input-ignored", SemanticNarrowing},
});

static_assert(is_indexed_by(kCauses, &CauseInfo::cause) && kCauses.back().cause == InputIgnored);

}  // namespace

std::string_view name_of(LossKind kind) {
  constexpr std::array kNames{"Omission",         "ConstraintRelaxation", "ConstraintTightening", "TypeApproximation",
                              "StructuralChange", "NameChange",           "SemanticNarrowing"};
  return kNames.at(static_cast<std::size_t>(kind));
}

const CauseInfo& describe(Cause cause) { return kCauses.at(static_cast<std::size_t>(cause)); }

std::span<const CauseInfo> all_causes() { return kCauses; }

Cause cause_when_lost(Feature feature) {
  switch (feature) {
    case Feature::Description:
    case Feature::Label:
    case Feature::Comment: return DescriptionDropped;
    case Feature::Default: return DefaultDropped;
    case Feature::Mapping: return MappingDropped;
    case Feature::Namespace: return NamespaceDropped;
    case Feature::Import: return ImportDropped;
    case Feature::Service: return ServiceDropped;
    case Feature::Number:
    case Feature::Reserved: return NumberDropped;
    case Feature::Ignored:
    case Feature::Unread: return InputIgnored;
    case Feature::Minimum:
    case Feature::ExclusiveMinimum:
    case Feature::Maximum:
    case Feature::ExclusiveMaximum:
    case Feature::MultipleOf: return BoundDropped;
    case Feature::MinLength:
    case Feature::MaxLength: return LengthDropped;
    case Feature::Pattern:
    case Feature::PatternContent: return PatternDropped;
    case Feature::Format: return FormatDropped;
    case Feature::MinItems:
    case Feature::MaxItems:
    case Feature::UniqueItems:
    case Feature::MinEntries:
    case Feature::MaxEntries: return CardinalityDropped;
    case Feature::RequiredNames: return RequiredNotEnforced;
    case Feature::AllowedValues: return EnumNotEnforced;
    case Feature::Exclusive:
    case Feature::OneOf: return ExclusivityDropped;
    case Feature::AllOf:
    case Feature::AnyOf:
    case Feature::Condition:
    case Feature::Consequence:
    case Feature::Unevaluated: return ConditionDropped;
    case Feature::PrimaryKey:
    case Feature::UniqueKey:
    case Feature::ForeignKey: return KeyDropped;
    case Feature::OpenContent: return RecordClosed;
    case Feature::Untyped: return UntypedNarrowed;
    case Feature::Extends: return InheritanceFlattened;
    case Feature::NativeType: return TypeApproximated;
    case Feature::Unresolved: return TypeUnresolved;
    default: return describe(feature).role == Role::Constraint ? ConstraintDropped : AnnotationDropped;
  }
}

Value to_json(const Ledger& ledger, std::string_view main_file) {
  Value records = Value::array();
  for (const Loss& loss : ledger) {
    const CauseInfo& cause = describe(loss.cause);
    Value record;
    record.add("kind", name_of(cause.kind));
    record.add("path", loss.path);
    record.add("explanation", loss.explanation);
    record.add("code", cause.code);
    if (loss.position.line > 0) {
      if (loss.position.file != main_file) record.add("file", loss.position.file);
      record.add("line", loss.position.line);
      record.add("column", loss.position.column);
    }
    records.push(std::move(record));
  }
  return records;
}

}  // namespace coremodels
