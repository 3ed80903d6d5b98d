#pragma once

#include <optional>
#include <string>

#include "core/model/schema.hpp"
#include "formats/sql/type_names.hpp"

namespace coremodels::odcs {

// The keys of a property that together give its type. Each text is empty where the key is absent.
struct TypeKeys {
  std::string logical{};
  std::string physical{};
  std::string format{};  // only one that `names_a_type`
  std::optional<bool> timezone{};
  int precision = 0;  // these two are custom properties
  int scale = 0;
  const sql::Dialect* dialect = &sql::kStandard;

  bool states_nothing() const { return logical.empty() && physical.empty(); }
};

// Whether this `format` option picks a type, as `i64` and `uuid` do, and is no mere constraint.
bool names_a_type(const std::string& logical, const std::string& format);

// The physical type refines the logical one where they agree. An object is a map of anything.
Shape shape_of(const TypeKeys& keys, Span where);
// The keys that read back as the nearest to a scalar shape.
TypeKeys keys_for(const Shape& shape, const sql::Dialect& dialect = sql::kStandard);

void remember(const TypeKeys& keys, Shape& shape);
// Gives a stored shape the type that the same keys give today, which `fresh` has.
void read_again(Shape& stored, const Shape& fresh);
// How the source spelled the type, while that still gives this shape.
std::optional<TypeKeys> recall(const Schema& schema, const Shape& shape);

}  // namespace coremodels::odcs
