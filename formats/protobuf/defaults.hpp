#pragma once

#include <string>

#include "core/model/schema.hpp"

namespace coremodels::protobuf {

// Turns the option `default` of a linked field into the model's default, where JSON can hold its value.
void read_default(const Schema& schema, Element& field);

// What an unset field reads as, in one spelling, and empty for zero. `type` is a built-in's name, or else `values` is
// the field's enum.
std::string effective_default(const Facts& facts, const std::string& type, const Type* values);

}  // namespace coremodels::protobuf
