#pragma once

#include <string>

#include "core/model/schema.hpp"
#include "core/transform/context.hpp"
#include "core/transform/tally.hpp"

namespace coremodels::synapse {

// `organisation-name` or `organisation-name-version`. A part that is given and is not legal is an error. One that is
// absent comes from the schema: its namespace, `title` made legal, and its version if that is a semantic one.
std::string take_identifier(const Registration& given, const Schema& schema, std::string_view title, Tally& tally);

}  // namespace coremodels::synapse
