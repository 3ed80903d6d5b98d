#pragma once

#include <string>
#include <vector>

#include "core/transform/format.hpp"

namespace coremodels {

struct Conversion {
  Value schema;
  bool is_json = false;
  Plan plan;
  PlanIds plan_ids;
  Ledger ledger;
  bool source_has_types = true;

  std::string text() const;
};

Schema decode(const Format& format, const Source& source, DecodeContext& context);

// plan → execute → lower → encode, and the ledger of all four.
Conversion convert(Schema source, const Format& target, const EncodeOptions& options,
                   const std::vector<std::string>& root_names);

}  // namespace coremodels
