#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/compare/change.hpp"
#include "core/compare/pairing.hpp"
#include "core/model/estate.hpp"

namespace coremodels {

// A whole document of a dataset that one side accepts and the other refuses.
struct Example {
  Value value;
  bool is_valid_before = false;
};

// The one comparison: every difference between two estates, each once, with its effect on valid data. A fact that no
// rule here knows is compared by its digest, so a feature that was forgotten gives a change and not silence.
class Comparison {
 public:
  // The estates must outlive it, unchanged.
  Comparison(const Estate& before, const Estate& after, const Pairing& pairing = {},
             Versions<BearingOf> bearing = {usual_bearing, usual_bearing});
  ~Comparison();
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  std::vector<Change>& changes() { return changes_; }
  // A small one that shows the change to have one of these effects, if one is found.
  std::optional<Example> example_of(const Change& change, Effect shown);

 private:
  struct State;
  std::unique_ptr<State> state_;
  std::vector<Change> changes_;
};

}  // namespace coremodels
