#include "formats/protobuf/reserved.hpp"

#include <algorithm>

namespace coremodels::protobuf {

std::optional<std::int64_t> number_in(const Facts& facts) {
  const Fact* number = find(facts, Feature::Number);
  return number != nullptr ? number->value.integer() : std::nullopt;
}

void Reserved::add_all(const Facts& facts) {
  for (const Fact& fact : facts) {
    if (fact.feature != Feature::Reserved) continue;
    for (const Value& entry : fact.value.items()) {
      const Value& from = entry.items().empty() ? entry : entry.items().front();
      const Value& to = entry.items().empty() ? entry : entry.items().back();
      if (entry.is_string()) names.insert(entry.text());
      if (!entry.is_string()) add(from.integer().value_or(0), to.integer().value_or(0));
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
