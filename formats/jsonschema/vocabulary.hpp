#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/model/feature.hpp"
#include "core/model/scalar.hpp"

namespace coremodels::jsonschema {

enum class Draft : std::uint8_t { V4, V6, V7, V2019, V2020 };

// From a `$schema` URI or a --target-version.
std::optional<Draft> draft_named(std::string_view text);
std::string_view uri_of(Draft draft);
inline std::string_view definitions_keyword(Draft draft) { return draft <= Draft::V7 ? "definitions" : "$defs"; }

// What a keyword's value has to be.
enum class Holds : std::uint8_t {
  Anything,
  Text,
  Flag,
  Number,
  Bound,  // a number, or draft 4's boolean
  Count,
  List,
  Names,
  NamesByName,
  TypeNames,
  Schema,
  Schemas,
  SchemaOrSchemas,
  SchemasByName,
  SchemasOrNamesByName,
};

struct Keyword {
  std::string_view name;
  Holds holds;
  std::optional<Feature> feature{};  // none: the keyword shapes the skeleton
  Draft since = Draft::V4;
};

const Keyword* find_keyword(std::string_view name);
// Whether the keyword, if it is one, bears on which values are valid.
bool validates(const Keyword* keyword);
// The keyword that alone stands for this feature; empty if there is none.
std::string_view keyword_for(Feature feature);
bool is_reference_keyword(std::string_view name);
bool is_definitions_keyword(std::string_view name);
// These name a place in the document, so they mean nothing once definitions move.
bool is_identifier_keyword(std::string_view name);

// The scalar for a `type` with a `format`; none if that format says nothing about the type.
std::optional<Scalar> scalar_for(std::string_view type, std::string_view format);
std::string_view type_name_of(const Scalar& scalar);
std::string_view format_of(const Scalar& scalar);

// Of the text of exactly so many bytes.
std::string base64_pattern(std::int64_t bytes);

}  // namespace coremodels::jsonschema
