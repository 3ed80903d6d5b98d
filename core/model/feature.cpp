#include "core/model/feature.hpp"

#include <array>

#include "core/text/collections.hpp"

namespace coremodels {
namespace {

using enum Feature;
using enum Role;

constexpr auto kFeatures = std::to_array<FeatureInfo>({
    {Description, "description", "description", Annotation},
    {Label, "label", "title", Annotation},
    {Comment, "comment", "comment", Annotation},
    {Default, "default", "default", Annotation},
    {Examples, "examples", "list of examples", Annotation},
    {Deprecated, "deprecated", "deprecation mark", Annotation},
    {Mapping, "mapping", "mapping", Annotation},
    {Aliases, "aliases", "list of aliases", Annotation},
    {Abstract, "abstract", "mark as abstract", Annotation},
    {Version, "version", "version", Annotation},
    {Namespace, "namespace", "namespace", Annotation},
    {Import, "import", "import", Annotation},
    {Service, "service", "service", Annotation},
    {Extension, "extension", "extension", Annotation},
    {Number, "number", "wire number", Annotation},
    {Reserved, "reserved", "reservation", Annotation},
    {NativeNote, "native-note", "annotation", Annotation},
    {Ignored, "ignored", "keyword that has no effect", Annotation},
    {Unread, "unread", "unread input", Annotation},
    {Minimum, "minimum", "minimum", Constraint, Domain::Number},
    {ExclusiveMinimum, "exclusive-minimum", "exclusive minimum", Constraint, Domain::Number},
    {Maximum, "maximum", "maximum", Constraint, Domain::Number},
    {ExclusiveMaximum, "exclusive-maximum", "exclusive maximum", Constraint, Domain::Number},
    {MultipleOf, "multiple-of", "multipleOf", Constraint, Domain::Number},
    {MinLength, "min-length", "minimum length", Constraint, Domain::Text},
    {MaxLength, "max-length", "maximum length", Constraint, Domain::Text},
    {Pattern, "pattern", "pattern", Constraint, Domain::Text},
    {Format, "format", "format", Constraint},
    {MinItems, "min-items", "minimum number of items", Constraint, Domain::List},
    {MaxItems, "max-items", "maximum number of items", Constraint, Domain::List},
    {UniqueItems, "unique-items", "rule that items are unique", Constraint, Domain::List},
    {Tuple, "tuple", "type of each item by position", Constraint, Domain::List},
    {MinEntries, "min-entries", "minimum number of properties", Constraint, Domain::Object},
    {MaxEntries, "max-entries", "maximum number of properties", Constraint, Domain::Object},
    {RequiredNames, "required-names", "list of required properties", Constraint, Domain::Object},
    {OpenContent, "open-content", "allowance for undeclared properties", Constraint, Domain::Object},
    {PatternContent, "pattern-content", "pattern of property names", Constraint, Domain::Object},
    {AllowedValues, "allowed-values", "list of allowed values", Constraint},
    {Untyped, "untyped", "allowance for values of other types", Constraint},
    {Exclusive, "exclusive", "rule that only one alternative may match", Constraint},
    {AllOf, "all-of", "rule that further schemas match as well", Constraint},
    {AnyOf, "any-of", "rule that one of the alternatives matches", Constraint},
    {OneOf, "one-of", "rule that exactly one alternative matches", Constraint},
    {Condition, "condition", "condition", Constraint},
    {Consequence, "consequence", "conditional rule", Constraint},
    {Unevaluated, "unevaluated", "rule", Constraint},
    {Extends, "extends", "inheritance", Constraint},
    {PrimaryKey, "primary-key", "primary key", Constraint},
    {UniqueKey, "unique-key", "unique key", Constraint},
    {ForeignKey, "foreign-key", "foreign key", Constraint},
    {Generated, "generated", "generated value", Annotation},
    {Cursor, "cursor", "cursor", Annotation},
    {Contract, "contract", "enforced contract", Annotation},
    {Owner, "owner", "owner", Annotation},
    {NativeConstraint, "native-constraint", "rule", Constraint},
    {NativeType, "native-type", "exact type", Constraint},
    {Unresolved, "unresolved", "unresolved type", Constraint},
    {Spelling, "spelling", "spelling", Form},
    {Mixin, "mixin", "vendor metadata", Form},
});

static_assert(is_indexed_by(kFeatures, &FeatureInfo::feature) && kFeatures.back().feature == Mixin);

}  // namespace

const FeatureInfo& describe(Feature feature) { return kFeatures.at(static_cast<std::size_t>(feature)); }

std::optional<Feature> feature_named(std::string_view name) {
  const auto* found = find_where(kFeatures, [&](const FeatureInfo& info) { return info.name == name; });
  return found != nullptr ? std::optional(found->feature) : std::nullopt;
}

}  // namespace coremodels
