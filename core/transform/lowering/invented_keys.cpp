#include "core/transform/lowering/invented_keys.hpp"

#include <fmt/core.h>

namespace coremodels::lowering {

void note_invented_keys(const Schema& schema, Tally& tally) {
  for (const Type& table : schema.types) {
    for (const Element& column : table.elements) {
      if (!column.invented || column.id != 0 || !has(column.facts, Feature::Generated)) continue;
      tally.note(table, Cause::Reshaped,
                 fmt::format("{} has no key that other tables can refer to, so it gets the column '{}'.", table.name,
                             column.name));
    }
  }
}

}  // namespace coremodels::lowering
