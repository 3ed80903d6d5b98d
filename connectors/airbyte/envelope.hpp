#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/text/json_selection.hpp"

namespace coremodels::airbyte {

// One stream of a catalog, whichever envelope it came in.
struct Entry {
  const Value& stream;
  const Value& settings;    // the configured half; null in a plain catalog
  const Value& connection;  // a Config API connection; null otherwise
};

// The document that holds the catalog: the file, or the CATALOG message among the lines that `discover` printed. The
// items of the catalog may be empty in it, so that a large one is never in memory as a tree.
Value read_envelope(const Source& source);
const std::vector<Value>& items_of(const Value& envelope);
// Reads one of those items in full, and gives its stream to `visit`, unless a connection has not selected it.
void visit_entry(const Value& item, const Value& envelope, const KnownObjects& known,
                 const std::function<void(const Entry&)>& visit);

// The protocol spells keys in snake case, and the Config API in camel case.
const Value& member(const Value& object, std::string_view snake_case_key);

}  // namespace coremodels::airbyte
