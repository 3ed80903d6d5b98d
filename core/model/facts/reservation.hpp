#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/model/schema.hpp"

namespace coremodels {

// One entry of a Feature::Reserved: a name, or else the numbers from `first` to `last`.
struct Reservation {
  std::optional<std::string> name{};
  std::int64_t first = 0;
  std::int64_t last = 0;
};

inline std::vector<Reservation> reservations_in(const Fact& fact) {
  std::vector<Reservation> reservations;
  for (const Value& entry : fact.value.items()) {
    const bool is_range = !entry.items().empty();
    reservations.push_back({.name = entry.is_string() ? std::optional(entry.text()) : std::nullopt,
                            .first = (is_range ? entry.items().front() : entry).integer().value_or(0),
                            .last = (is_range ? entry.items().back() : entry).integer().value_or(0)});
  }
  return reservations;
}

inline Fact make_reserved(const std::vector<Reservation>& reservations, Span where) {
  Value entries = Value::array();
  for (const auto& [name, first, last] : reservations)
    entries.push(name ? Value(*name) : first == last ? Value(first) : Value::array({first, last}));
  return {Feature::Reserved, std::move(entries), where};
}

}  // namespace coremodels
