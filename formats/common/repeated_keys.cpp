#include "formats/common/repeated_keys.hpp"

#include <fmt/core.h>

namespace coremodels {

void note_repeated_keys(const RepeatedKeys& repeated, Schema& schema) {
  for (const Member& hidden : repeated) {
    schema.facts.emplace_back(Feature::Unread, Value(), hidden.where, hidden.key).explanation =
        fmt::format("The key '{}' comes again in this object, and only its last value is read.", hidden.key);
  }
}

}  // namespace coremodels
