#pragma once

#include <string>
#include <string_view>

#include "core/model/schema.hpp"
#include "core/transform/tally.hpp"

// What every encoder has to tell the tally, in the same words.
namespace coremodels {

// The scalar `shape` is written as the target's type `name`, which holds the values of `written`.
void account_for_scalar(const Shape& shape, const Scalar& written, std::string_view name, Tally& tally);

// For a target that says "absent" only as null, or null only as "absent".
void account_for_presence(const Schema& schema, const Element& element, Tally& tally);

// The text for a target with one place for it: the description, else the title unless that is the name.
std::string take_documentation(const Facts& facts, std::string_view name, Tally& tally);

// Whether the element is a list or map that the source leaves out only when it is empty.
bool is_empty_when_absent(const Schema& schema, const Element& element);

}  // namespace coremodels
