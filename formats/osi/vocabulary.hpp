#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/schema.hpp"

// What OSI's reader and writer agree on.
namespace coremodels::osi {

constexpr std::string_view kUntypedVersion = "0.1.1";
constexpr std::string_view kTypedVersion = "0.2.0.dev0";

// Keys of Spelling facts.
constexpr std::string_view kVersion = "version";
constexpr std::string_view kEarlyVersion = "early version";  // one that no schema takes
constexpr std::string_view kModels = "models";               // their names; a flat document has none
constexpr std::string_view kDatasets = "datasets";           // the names of all that the source had
constexpr std::string_view kModel = "model";                 // the position of a dataset's model
constexpr std::string_view kUnlisted = "unlisted";           // a key column that is no field

// In the data of a custom extension.
constexpr std::string_view kMapsTo = "x-maps-to";

// What the native facts of a model start with.
std::string prefix_of_model(std::size_t position);
// What a relationship says, as one text.
std::string statement_of(const Schema& schema, const Type& from, const Fact& foreign_key);

struct Datatype {
  std::string_view name;
  Scalar scalar;
};
constexpr std::string_view kOpaque = "Opaque";
const Datatype* datatype_named(std::string_view name);
const Datatype& nearest_datatype(const Scalar& scalar);
bool is_temporal(const Shape& shape);
inline Value time_dimension() { return Value::object({{"is_time", true}}); }

// The column that an expression is, if it is no more than that.
std::optional<std::string> column_of(std::string_view expression);
// The `expression` of a field that is the column of this name.
Value expression_of(std::string_view column);

}  // namespace coremodels::osi
