#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/net/anthropic.hpp"
#include "core/transform/format.hpp"
#include "core/transform/ledger.hpp"
#include "core/transform/plan/plan.hpp"

namespace coremodels {

// How the plan of a conversion is to be made.
struct Mapping {
  enum class Kind : std::uint8_t { Straight, Inferred, Explicit, Ai, Replay };

  Kind kind = Kind::Straight;
  std::vector<std::string> roots{};
  std::optional<Schema> hint{};
  const Source* instructions = nullptr;  // by kind: the guide, the guidance, or the plan to replay
  bool case_sensitive = false;
  bool is_saved = false;
  anthropic::Settings ai{};
  bool is_shown = true;  // otherwise a plan that changes nothing is not made
};

struct Mapped {
  Schema schema;
  Plan plan;
  Value saved_plan;  // if it was asked for
  std::optional<Schema> previous;
  Ledger unmatched;                         // of the hint
  std::map<std::string, bool> asked_for{};  // by the path of each type, where roots were named
};

// plan → check → execute. The source's nodes are numbered for `tally`.
Mapped map_schema(const Schema& source, const Format& target, Mapping mapping, Tally& tally);

}  // namespace coremodels
