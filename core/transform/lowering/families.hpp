#pragma once

#include <cstdint>

#include "core/model/schema.hpp"

namespace coremodels::lowering {

// The kinds of value that exclude each other. `Unknown` may be any of them.
enum class Family : std::uint8_t { Unknown, None, Boolean, Number, Text, List, Object };

Family family_of(const Schema& schema, const Shape& shape);
bool can_test(Domain domain, Family family);
bool is_untyped(const Schema& schema, const Shape& shape);
// A named alias of a scalar that is never null, directly or through other aliases.
bool names_a_scalar(const Schema& schema, const Type& type);
// Any value, with no constraint.
bool is_unconstrained(const Shape& shape);
// An OpenContent fact that allows any undeclared member with any value.
bool allows_anything(const Fact& fact);

// Whether lowering copies fields into a record, or makes some required, because of this fact.
bool merges_records(const Fact& fact);

// Whether no value can match two of the branches. Conservative: false where it cannot tell.
enum class Records : std::uint8_t { AssumeDisjoint, AssumeOverlap, Compare };
bool are_disjoint(const Schema& schema, const std::vector<Shape>& branches, Records records);

}  // namespace coremodels::lowering
