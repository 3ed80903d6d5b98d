#pragma once

#include <optional>
#include <string>

#include "core/model/schema.hpp"

// The small languages inside a LinkML schema, each both ways.
namespace coremodels::linkml {

// A number, also in the spellings of YAML 1.1 and Python: `-32_768`, `+1`, `.5`.
std::optional<Value> number_of(const Value& value);
// About how many nodes of the model a copy of the value is worth.
std::size_t weight_of(const Value& value);
// LinkML has examples and defaults as text; this is the value that the text is of the shape.
std::optional<Value> typed_value(const Schema& schema, const Shape& shape, const Value& text);

// None for an expression that is no constant, such as `class_curie`.
std::optional<Value> default_of(const Schema& schema, const Shape& shape, const Value& ifabsent);
// `enum_name` is how the shape's taxonomy is written, if it is one.
std::optional<std::string> ifabsent_for(const Schema& schema, const Shape& shape, const Value& value,
                                        std::string_view enum_name);

std::string ecma_pattern(std::string_view python);
// None where Python's `re` lacks what the pattern uses.
std::optional<std::string> python_pattern(std::string_view ecma);

// LinkML limits the length of a text only by a pattern.
struct Lengths {
  std::int64_t least = 0;
  std::optional<std::int64_t> greatest;
};
std::optional<std::string> pattern_for(const Lengths& lengths);
std::optional<Lengths> lengths_of(std::string_view pattern);

// The unique key that stands for a primary key which no single slot can be.
constexpr std::string_view kPrimaryKeyName = "primary_key";

// The branches of the `exactly_one_of` by which a class has one of the slots, or at most one.
Value choice_branches(const std::vector<std::string>& slots, bool required);

}  // namespace coremodels::linkml
