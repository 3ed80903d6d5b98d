#pragma once

#include "cli/operations/report.hpp"

namespace coremodels {

Report list_formats();

}  // namespace coremodels
