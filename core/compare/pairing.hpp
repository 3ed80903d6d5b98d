#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/compare/change.hpp"
#include "core/model/schema.hpp"

namespace coremodels {

// What a change to a fact means.
enum class Bearing : std::uint8_t {
  None,        // prose, layout, examples
  Note,        // it has no bearing on data, and a tool may read it
  Definition,  // it is understood, and neither defines nor rejects data: a default, a routine
  Rule,        // it decides what data is valid
  Unknown,     // it was not understood, and may define data
  Missing,     // a rule that stands for an input which was not found
};

// Each feature has one, so a new one is compared until it is said not to be.
Bearing usual_bearing(const Fact& fact);
using BearingOf = Bearing (*)(const Fact&);

// How a format tells that two things are versions of one. By default fields and datasets pair by name, and all else by
// what it holds.
struct Pairing {
  // Types are known by name: one of another name is another type, even if it holds the same.
  bool is_nominal = false;
  // What else than its name an element goes by. One that has lost its namesake pairs with one that shares a key.
  std::vector<std::string> (*keys_of)(const Element& element) = nullptr;
  // The side that reads may call a field or a type by one of its aliases.
  bool follows_aliases = false;
  // Whether a reader of the first type takes each value of the second, if that is not a matter of their ranges.
  bool (*reads)(const Scalar& reader, const Scalar& writer) = nullptr;
  // Data starts at these datasets alone, and each change then has its `sites` in place of `uses`.
  bool (*is_root)(const Type& dataset) = nullptr;
  // The directions in which a field of this shape is part of the data, as a change's `reached` has them.
  Effect (*directions_of)(const Shape& shape) = nullptr;
};

}  // namespace coremodels
