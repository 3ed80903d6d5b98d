#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/schema.hpp"
#include "core/transform/context.hpp"

namespace coremodels::avro {

// A primitive, with or without a logical type.
struct AvroScalar {
  std::string_view base;
  std::string_view logical;
  Scalar scalar;
};

bool is_primitive_name(std::string_view name);
// Decimals, which have parameters, are not found here.
const AvroScalar* find_scalar(std::string_view base, std::string_view logical);
// The base is "fixed" for Avro's duration and "record" for a duration in seconds and nanoseconds.
AvroScalar nearest_scalar(const Scalar& scalar, Style style);
// What no two branches of a union may share; empty for a named type.
std::string_view union_slot(const Shape& shape, Style style);

// The spelling of a file that is a list of named types; its shapes refer to them.
constexpr const char* kTopLevel = "top level";
// The spelling that makes an alias a `fixed`; its value is the size.
constexpr std::string_view kFixedSize = "size";
std::optional<std::int64_t> fixed_size(const Shape& shape);

}  // namespace coremodels::avro
