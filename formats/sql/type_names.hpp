#pragma once

#include "formats/sql/dialects/dialect.hpp"

// The names that databases give their column types.
namespace coremodels::sql {

// The values of a type such as `DECIMAL(9,3)`, `int unsigned`, `text[]` or `ARRAY<INT64>`; none for an unknown name.
// `dialect` settles the names that mean different things in different places. Where the model only comes near the type,
// the shape has a NativeType fact whose key is `kNativeKey` and whose value is the name as given.
std::optional<Shape> shape_of(std::string_view type_name, Span where, const Dialect& dialect = kStandard);
constexpr std::string_view kNativeKey = "sql";

// A warehouse may have one decimal type for all integers, and greatest lengths that stand for none.
void settle_defaults(Shape& shape, const Dialect& dialect);
// As the server's catalog has the type, so that each spelling of it gives one shape.
std::optional<Shape> stored_shape_of(std::string_view type_name, Span where, const Dialect& dialect);
// Whether a type of this name holds the values of its last argument, as `LowCardinality` does.
bool is_wrapper(std::string_view type_name, const Dialect& dialect);

// What TINYTEXT, BLOB and their like hold, by the name in lower case. None for the LONG ones, which nothing fills.
std::optional<std::int64_t> bytes_by_prefix(std::string_view name, const Dialect& dialect);

// A plain name that `shape_of` reads back as the nearest to a scalar shape, with its length, precision and scale.
std::string standard_name(const Shape& shape);

}  // namespace coremodels::sql
