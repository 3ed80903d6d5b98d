#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/model/schema.hpp"

namespace coremodels::protobuf {

// The keys of the spellings and native facts that the decoder leaves for the encoder.
constexpr const char* kTypeName = "type";
constexpr const char* kSyntax = "syntax";  // the first fact of each file
constexpr const char* kOptionalLabel = "optional";
constexpr const char* kRequiredLabel = "required";
constexpr const char* kGroup = "group";
constexpr const char* kVisibility = "visibility";
constexpr const char* kDefault = "default";
constexpr const char* kRange = "range";  // an extension that only sets numbers aside
constexpr const char* kTrailing = "trailing";
constexpr const char* kImport = "import";
constexpr const char* kEncoding = "wire encoding";

constexpr std::int64_t kLastFieldNumber = 536'870'911;
constexpr std::int64_t kFirstInternalNumber = 19'000;
constexpr std::int64_t kLastInternalNumber = 19'999;

struct BuiltIn {
  std::string_view name;
  Scalar scalar;
};

std::span<const BuiltIn> built_ins();
const BuiltIn* find_built_in(std::string_view name);
// The first of that size and sign, so never a sint or fixed.
const BuiltIn& nearest_built_in(const Scalar& scalar);
// The same, with an eye to the bounds of an integer.
const BuiltIn& built_in_for(const Shape& shape);

// A type of the package google.protobuf that has a meaning beyond its fields.
struct WellKnown {
  std::string_view name;
  std::string_view file;
  std::string_view wrapped{};  // the built-in that it makes nullable
};

constexpr std::string_view kWellKnownPackage = "google.protobuf";
std::span<const WellKnown> well_known_types();
const WellKnown* find_well_known(std::string_view name);
std::string import_path_of(const WellKnown& type);
// None for Empty, which is a record.
std::optional<Shape> shape_of(const WellKnown& type, Span where);

// Whether the shape is written as one type name: Struct is a map, but no `map<>`.
bool is_single_type(const Shape& shape);

}  // namespace coremodels::protobuf
