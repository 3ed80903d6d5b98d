#pragma once

#include "core/transform/format.hpp"

namespace coremodels {

// Of the formats whose data is JSON, with dates and times as RFC 3339 has them.
extern const Domains kJsonDomains;
// Of those whose data has the types of XML Schema.
extern const Domains kXsdDomains;

}  // namespace coremodels
