#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/model/schema.hpp"

namespace coremodels::protobuf {

// The wire number among the facts of a field or an enum value.
std::optional<std::int64_t> number_in(const Facts& facts);

// The numbers and names that a message or an enum must not use.
struct Reserved {
  void add_all(const Facts& facts);
  void add(std::int64_t from, std::int64_t to);
  void release(std::int64_t number);

  // The least number from `from` on that is not reserved; past `to` the search ends.
  std::int64_t next_free(std::int64_t from, std::int64_t to = INT64_MAX) const;
  bool covers(std::int64_t from, std::int64_t to) const { return next_free(from, to) > to; }
  bool contains(std::int64_t number) const { return covers(number, number); }

  std::map<std::int64_t, std::int64_t> ranges;  // from each range's end to its start; none overlaps another
  std::set<std::string> names;
};

}  // namespace coremodels::protobuf
