#pragma once

#include <string_view>

#include "core/model/scalar.hpp"

namespace coremodels {

// Exact, at any size: 19.99 is a multiple of 0.01.
bool is_multiple(const Number& number, const Number& divisor);

// Empty unless the scalar is one whose text `spells` checks: a date, a time, a timestamp or a UUID.
std::string_view example_of(const Scalar& scalar);
bool spells(std::string_view text, const Scalar& scalar);
// The same, and also for bytes and durations.
std::string_view sample_of(const Scalar& scalar);
// For a Feature::Format that validators commonly check; else empty.
std::string_view sample_of_format(std::string_view format);

}  // namespace coremodels
