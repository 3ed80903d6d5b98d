#pragma once

#include "core/model/schema.hpp"

namespace coremodels::odm {

bool is_mach(const Source& source);
// A document of the MACH Open Data Model. Its YAML schemas rule, and its tables add what they leave out.
Schema read_mach(const Source& source);

}  // namespace coremodels::odm
