#pragma once

#include "formats/common/keyed/writer.hpp"

namespace coremodels::odcs {

// A key or list entry of a contract of another version, as it may stand in one of 3.1, or of 3.2.
std::optional<keyed::Adapted> adapt_to_version(std::string_view key, const Value& value, bool is_3_2);

}  // namespace coremodels::odcs
