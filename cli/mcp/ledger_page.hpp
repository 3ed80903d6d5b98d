#pragma once

#include "core/text/value.hpp"

namespace coremodels::mcp {

constexpr const char* kLedgerKey = "lossiness";

struct LedgerPage {
  std::size_t listed = 0;  // how many records, from the first, are worth an agent's reading
  Value counted{};         // the rest, by code; null if there are none
};

// Orders a result's ledger: what changes data, then the other codes that occur a few times at most, then the rest.
LedgerPage order_ledger(Value& result);

}  // namespace coremodels::mcp
