#include "formats/protobuf/reserved.hpp"

#include <algorithm>
#include "core/model/facts/reservation.hpp"

namespace coremodels::protobuf {

std::optional<std::int64_t> number_in(const Facts& facts) {
  const Fact* number = find(facts, Feature::Number);
  return number != nullptr ? number->value.integer() : std::nullopt;
}

void Reserved::add_all(const Facts& facts) {
  for (const Fact& fact : facts) {
    if (fact.feature != Feature::Reserved) continue;
    for (const auto& [name, first, last] : reservations_in(fact)) {
      if (name) names.insert(*name);
      if (!name) add(first, last);
    }
  }
}

void Reserved::add(std::int64_t from, std::int64_t to) {
  for (auto range = ranges.lower_bound(from); range != ranges.end() && range->second <= to;
       range = ranges.erase(range)) {
    from = std::min(from, range->second);
    to = std::max(to, range->first);
  }
  ranges[to] = from;
}

void Reserved::release(std::int64_t number) {
  if (!contains(number)) return;
  const auto [to, from] = *ranges.lower_bound(number);
  ranges.erase(to);
  if (from < number) ranges[number - 1] = from;
  if (number < to) ranges[to] = number + 1;
}

std::int64_t Reserved::next_free(std::int64_t from, std::int64_t to) const {
  for (auto range = ranges.lower_bound(from); from <= to && range != ranges.end() && range->second <= from; ++range) {
    from = range->first + 1;
  }
  return from;
}

}  // namespace coremodels::protobuf
