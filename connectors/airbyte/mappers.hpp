#pragma once

#include "core/model/schema.hpp"

// The steps of a connection that rename, mask or drop a field before it lands.
namespace coremodels::airbyte {

// Keeps the steps of the settings as facts of the stream.
void add_mappers(const Value& settings, Type& stream);
// Gives the stream the fields that land, unless it has them already.
void apply_mappers(Type& stream);
bool is_masked(const Element& field);

}  // namespace coremodels::airbyte
