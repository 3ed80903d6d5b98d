#pragma once

#include <optional>

#include "core/model/schema.hpp"

// Avro spells a default in its underlying type: a date as a day count, bytes as code points 0 to 255.
namespace coremodels::avro {

// Empty if the value is none of that type. `size` is that of a `fixed`.
std::optional<Value> scalar_from_avro(const Value& value, const Scalar& scalar, std::optional<std::int64_t> size);
std::optional<Value> scalar_to_avro(const Value& value, const Scalar& scalar, std::optional<std::int64_t> size);

}  // namespace coremodels::avro
