#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "core/model/schema.hpp"

namespace coremodels {

// A shape with the schema that its references are into.
struct Typed {
  const Schema& schema;
  const Shape& shape;
};

// How the values of source elements become those of target elements.
struct Transform {
  enum class Count : std::uint8_t { One, Several };

  std::string_view name;
  Count sources = Count::One;
  Count targets = Count::One;
  // Asked of each source with each target.
  bool (*connects)(Typed source, Typed target);
  std::string_view rule;
  bool gives_text = false;  // where there is no hint to say what it gives; otherwise, what the first source holds
};

inline std::string_view words_for(Transform::Count count) {
  return count == Transform::Count::One ? "one" : "two or more";
}

std::span<const Transform> all_transforms();
// The empty name is `identity`.
const Transform* find_transform(std::string_view name);
inline bool is_identity(const Transform& transform) { return &transform == all_transforms().data(); }

// The first transform from one element to one that connects the two; or null.
const Transform* simplest_transform(Typed source, Typed target);

}  // namespace coremodels
