#include "formats/jsonschema/vocabulary.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <array>
#include <unordered_map>

#include "core/text/collections.hpp"
#include "core/text/strings.hpp"

namespace coremodels::jsonschema {
namespace {

constexpr auto kKeywords = std::to_array<Keyword>({
    {"$schema", Holds::Text},
    {"$ref", Holds::Text},
    {"$dynamicRef", Holds::Text, {}, Draft::V2020},
    {"$recursiveRef", Holds::Text, {}, Draft::V2019},
    {"definitions", Holds::SchemasByName},
    {"$defs", Holds::SchemasByName, {}, Draft::V2019},
    {"type", Holds::TypeNames},
    {"enum", Holds::List},
    {"const", Holds::Anything, {}, Draft::V6},
    {"properties", Holds::SchemasByName},
    {"patternProperties", Holds::SchemasByName},
    {"additionalProperties", Holds::Schema},
    {"required", Holds::Names},
    {"items", Holds::SchemaOrSchemas},
    {"prefixItems", Holds::Schemas, {}, Draft::V2020},
    {"additionalItems", Holds::Schema},
    {"title", Holds::Text, Feature::Label},
    {"description", Holds::Text, Feature::Description},
    {"$comment", Holds::Text, Feature::Comment, Draft::V7},
    {"default", Holds::Anything, Feature::Default},
    {"examples", Holds::List, Feature::Examples, Draft::V6},
    {"deprecated", Holds::Flag, Feature::Deprecated, Draft::V2019},
    {"readOnly", Holds::Flag, Feature::NativeNote, Draft::V7},
    {"writeOnly", Holds::Flag, Feature::NativeNote, Draft::V7},
    {"x-maps-to", Holds::Anything, Feature::Mapping},
    {"minimum", Holds::Number, Feature::Minimum},
    {"maximum", Holds::Number, Feature::Maximum},
    {"exclusiveMinimum", Holds::Bound, Feature::ExclusiveMinimum},
    {"exclusiveMaximum", Holds::Bound, Feature::ExclusiveMaximum},
    {"multipleOf", Holds::Number, Feature::MultipleOf},
    {"minLength", Holds::Count, Feature::MinLength},
    {"maxLength", Holds::Count, Feature::MaxLength},
    {"pattern", Holds::Text, Feature::Pattern},
    {"format", Holds::Text, Feature::Format},
    {"minItems", Holds::Count, Feature::MinItems},
    {"maxItems", Holds::Count, Feature::MaxItems},
    {"uniqueItems", Holds::Flag, Feature::UniqueItems},
    {"minProperties", Holds::Count, Feature::MinEntries},
    {"maxProperties", Holds::Count, Feature::MaxEntries},
    {"allOf", Holds::Schemas, Feature::AllOf},
    {"anyOf", Holds::Schemas, Feature::AnyOf},
    {"oneOf", Holds::Schemas, Feature::OneOf},
    {"not", Holds::Schema, Feature::Condition},
    {"if", Holds::Schema, Feature::Condition, Draft::V7},
    {"contains", Holds::Schema, Feature::Condition, Draft::V6},
    {"propertyNames", Holds::Schema, Feature::Condition, Draft::V6},
    {"then", Holds::Schema, Feature::Consequence, Draft::V7},
    {"else", Holds::Schema, Feature::Consequence, Draft::V7},
    {"dependencies", Holds::SchemasOrNamesByName, Feature::Consequence},
    {"dependentSchemas", Holds::SchemasByName, Feature::Consequence, Draft::V2019},
    {"dependentRequired", Holds::NamesByName, Feature::Consequence, Draft::V2019},
    {"unevaluatedProperties", Holds::Schema, Feature::Unevaluated, Draft::V2019},
    {"unevaluatedItems", Holds::Schema, Feature::Unevaluated, Draft::V2019},
    {"minContains", Holds::Count, Feature::NativeConstraint, Draft::V2019},
    {"maxContains", Holds::Count, Feature::NativeConstraint, Draft::V2019},
    {"contentSchema", Holds::Schema, Feature::NativeNote, Draft::V2019},
});

struct NamedScalar {
  std::string_view format;
  Scalar scalar;
};

// The integer and number formats are OpenAPI's, which real schemas use widely.
constexpr auto kScalars = std::to_array<NamedScalar>({
    {"", {Primitive::String}},
    {"", {Primitive::Boolean}},
    {"", Scalar::integer(0)},
    {"", Scalar::floating(0)},
    {"date", {Primitive::Date}},
    {"time", Scalar::temporal(Primitive::Time, true)},
    {"date-time", Scalar::temporal(Primitive::Timestamp, true)},
    {"time-local", Scalar::temporal(Primitive::Time, false)},
    {"date-time-local", Scalar::temporal(Primitive::Timestamp, false)},
    {"duration", {Primitive::Duration}},
    {"uuid", {Primitive::Uuid}},
    {"byte", {Primitive::Bytes}},
    {"int8", Scalar::integer(8)},
    {"int16", Scalar::integer(16)},
    {"int32", Scalar::integer(32)},
    {"int64", Scalar::integer(64)},
    {"uint8", Scalar::integer(8, true)},
    {"uint16", Scalar::integer(16, true)},
    {"uint32", Scalar::integer(32, true)},
    {"uint64", Scalar::integer(64, true)},
    {"float", Scalar::floating(32)},
    {"double", Scalar::floating(64)},
    {"decimal", {Primitive::Decimal}},
});

constexpr std::array<std::string_view, 5> kDraftNames{"draft-04", "draft-06", "draft-07", "2019-09", "2020-12"};

}  // namespace

std::optional<Draft> draft_named(std::string_view text) {
  for (std::size_t at = 0; at < kDraftNames.size(); ++at) {
    if (text.find(kDraftNames.at(at)) != std::string_view::npos) return static_cast<Draft>(at);
  }
  return std::nullopt;
}

std::string_view uri_of(Draft draft) {
  constexpr std::array kUris{"http://json-schema.org/draft-04/schema#", "http://json-schema.org/draft-06/schema#",
                             "http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2019-09/schema",
                             "https://json-schema.org/draft/2020-12/schema"};
  return kUris.at(static_cast<std::size_t>(draft));
}

const Keyword* find_keyword(std::string_view name) {
  static const auto index = [] {
    std::unordered_map<std::string_view, const Keyword*> by_name;
    for (const Keyword& keyword : kKeywords) by_name[keyword.name] = &keyword;
    return by_name;
  }();
  const auto found = index.find(name);
  return found != index.end() ? found->second : nullptr;
}

bool validates(const Keyword* keyword) {
  if (keyword == nullptr || keyword->name == "$schema" || is_definitions_keyword(keyword->name)) return false;
  return !keyword->feature || describe(*keyword->feature).role == Role::Constraint;
}

std::string_view keyword_for(Feature feature) {
  static const auto kByFeature = [] {
    std::unordered_map<Feature, std::string_view> names;
    for (const Keyword& keyword : kKeywords) {
      if (keyword.feature && !names.emplace(*keyword.feature, keyword.name).second) names[*keyword.feature] = "";
    }
    return names;
  }();
  const auto found = kByFeature.find(feature);
  return found != kByFeature.end() ? found->second : "";
}

bool is_reference_keyword(std::string_view name) { return is_one_of(name, {"$ref", "$dynamicRef", "$recursiveRef"}); }

bool is_definitions_keyword(std::string_view name) { return is_one_of(name, {"definitions", "$defs"}); }

bool is_identifier_keyword(std::string_view name) {
  return is_one_of(name, {"$id", "id", "$anchor", "$dynamicAnchor", "$recursiveAnchor", "$vocabulary"});
}

std::optional<Scalar> scalar_for(std::string_view type, std::string_view format) {
  for (const NamedScalar& row : kScalars) {
    if (row.format == format && type_name_of(row.scalar) == type) return row.scalar;
  }
  return std::nullopt;
}

std::string_view type_name_of(const Scalar& scalar) {
  if (scalar.kind == Primitive::Boolean) return "boolean";
  if (scalar.kind == Primitive::Integer) return "integer";
  return scalar.is_numeric() ? "number" : "string";
}

std::string_view format_of(const Scalar& scalar) {
  Scalar plain = scalar;
  plain.precision = 0;
  plain.scale = Scalar::kUnstated;
  const auto* found = find_where(kScalars, [&](const NamedScalar& row) { return row.scalar == plain; });
  return found != nullptr ? found->format : "";
}

std::string base64_pattern(std::int64_t bytes) {
  return fmt::format("^[A-Za-z0-9+/]{{{}}}{:=>{}}$", (bytes * 4 + 2) / 3, "", (3 - bytes % 3) % 3);
}

}  // namespace coremodels::jsonschema
