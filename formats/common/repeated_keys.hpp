#pragma once

#include "core/model/schema.hpp"

namespace coremodels {

// Puts in the ledger each value that a later one under the same key hid.
void note_repeated_keys(const RepeatedKeys& repeated, Schema& schema);

}  // namespace coremodels
