#pragma once

#include "formats/common/keyed/writer.hpp"

namespace coremodels::osi {

// A key or list entry of a model of another version, as it may stand in one of 0.2, which has types, or of 0.1.1.
std::optional<keyed::Adapted> adapt_to_version(std::string_view key, const Value& value, bool has_types);

}  // namespace coremodels::osi
