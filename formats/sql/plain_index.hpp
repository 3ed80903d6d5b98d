#pragma once

#include "core/text/value.hpp"

namespace coremodels::sql::native {

// What any server can make of an index, as the member `kKey` of a kIndex. It is left out of an index that is only its
// columns, and of one that no other server has.
struct PlainIndex {
  static constexpr const char* kKey = "plain";

  static Value make(Value columns, Value descending, Value included, Value filter, const std::string& rest) {
    return Value::object({{"columns", std::move(columns)},
                          {"descending", std::move(descending)},
                          {"included", std::move(included)},
                          {"filter", std::move(filter)},
                          {"rest", rest}});
  }
  const Value& columns() const { return stored["columns"]; }
  bool descends(std::size_t at) const {
    return stored["descending"].items().size() > at && stored["descending"].items()[at].is_true();
  }
  const Value& included() const { return stored["included"]; }
  const Value& filter() const { return stored["filter"]; }  // pieces; null if it has none that all servers read alike
  const std::string& rest() const { return stored["rest"].text(); }  // what else it says, for the ledger

  const Value& stored;
};

}  // namespace coremodels::sql::native
