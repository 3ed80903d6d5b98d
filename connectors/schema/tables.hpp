#pragma once

#include "core/audit/connector.hpp"

namespace coremodels::schema_files {

// Where one side is a database's tables and the other says what they are to hold, the second becomes the tables that
// it asks for in that dialect, so that what the dialect cannot say is no drift. Its `lossiness` gains what that is.
void bring_to_one_dialect(Reading& before, Reading& after);

}  // namespace coremodels::schema_files
