#pragma once

#include "core/transform/format.hpp"

namespace coremodels::dbt {

// The Spelling fact on each record that is to be described. Its value is the record's dbt mixin, or one made up for
// it, with `kind` ("model", "seed", "snapshot" or "source") and `name`.
constexpr const char* kResource = "dbt resource";

// The text of a schema.yml. `options.vendor` is the connector that read the estate.
Value write_schema_file(const Schema& schema, const EncodeOptions& options, Tally& tally);

}  // namespace coremodels::dbt
