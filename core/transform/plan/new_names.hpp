#pragma once

#include <optional>
#include <string>

#include "core/transform/plan/catalogue.hpp"

namespace coremodels {

// The name that a target id gives to a new element of `owner`: `Order.ship_to`, `OrderShipTo` in the style of the
// type's other fields, or a bare name. None where the id puts the element in another type.
std::optional<std::string> name_from_target_id(const std::string& id, TypeId owner, const Catalogue& source);

}  // namespace coremodels
