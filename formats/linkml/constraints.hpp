#pragma once

#include "formats/linkml/document.hpp"
#include "formats/linkml/keys.hpp"

// The keys that narrow what a slot or a type holds, as facts of its shape.
namespace coremodels::linkml {

// Bounds, patterns and allowed numbers, also those inside `all_of` and `none_of`.
void read_value_constraints(Keys& keys, const Document& document, Shape& shape);
// For a list or a map.
void read_cardinalities(Keys& keys, Shape& container);
// For a slot with one value: whether its cardinality makes it required.
bool read_single_cardinality(Keys& keys);
// The numbers of an `any_of` in which each branch is one `equals_number`.
std::optional<Value> allowed_numbers(const Value& branches);

}  // namespace coremodels::linkml
