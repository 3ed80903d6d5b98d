#pragma once

#include <vector>

#include "core/transform/tally.hpp"

namespace coremodels::shex {

struct Field {
  const Element* element;
  const Type* owner;
};

// What a record's shape says: `EXTENDS @<parent> { listed } AND { narrowed }`.
struct Body {
  std::vector<TypeId> parents;
  std::vector<Field> listed;
  std::vector<Field> narrowed;
  bool is_copied = false;  // an heir lists its fields, and does not extend it
};

// By type. EXTENDS can only add constraints, so a record that loosens or replaces a parent's field, or would get one
// from two parents, lists that parent's fields itself.
std::vector<Body> plan_bodies(const Schema& schema, Tally& tally);

}  // namespace coremodels::shex
