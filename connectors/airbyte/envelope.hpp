#pragma once

#include <string_view>
#include <vector>

#include "core/text/value.hpp"

namespace coremodels::airbyte {

// One stream of a catalog, whichever envelope it came in.
struct Entry {
  const Value& stream;
  const Value& settings;    // the configured half; null in a plain catalog
  const Value& connection;  // a Config API connection; null otherwise
};

// The document that holds the catalog: the file, or the CATALOG message among the lines that `discover` printed.
Value read_envelope(const Source& source);
// The streams that land: a connection's unselected ones are left out.
std::vector<Entry> entries_of(const Value& envelope);

// The protocol spells keys in snake case, and the Config API in camel case.
const Value& member(const Value& object, std::string_view snake_case_key);

}  // namespace coremodels::airbyte
