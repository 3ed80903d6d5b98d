#pragma once

#include <map>
#include <string>

#include "core/transform/ledger.hpp"
#include "core/transform/plan/mapping.hpp"

namespace coremodels {

struct Conversion {
  Value schema;
  bool is_json = false;
  Plan plan;
  Value saved_plan;  // if the mapping asked for it
  Ledger ledger;
  bool source_has_types = true;
  std::map<std::string, bool> asked_for;  // by the path of each type, where roots were named

  std::string text() const;
  // False for the loss of what the roots leave out.
  bool was_asked_for(const Loss& loss) const;
};

Schema decode(const Format& format, const Source& source, DecodeContext& context,
              std::string_view role = "source schema");

// plan → check → execute → lower → encode, and the ledger of them all. `origin` is the format that the source was read
// from: without it, nothing is known of its types but what the model says.
Conversion convert(Schema source, const Format& target, EncodeOptions options, Mapping mapping = {},
                   const Format* origin = nullptr);

}  // namespace coremodels
