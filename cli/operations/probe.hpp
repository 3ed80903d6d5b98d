#pragma once

#include "cli/operations/gate.hpp"
#include "core/net/fetch.hpp"

namespace coremodels {

// Reads a page of each list of the file's connectors, or of the `entities` alone, and holds it against the description.
Report probe(const std::string& file, const std::vector<std::string>& entities, const http::Trust& trust,
             const Gate& gate);

}  // namespace coremodels
