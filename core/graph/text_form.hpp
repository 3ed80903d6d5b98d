#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/graph/row.hpp"
#include "core/text/source.hpp"

// The graph as sorted lines, for git. Users keep these bytes: see docs/graph.md before changing one.
namespace coremodels {

bool is_text_form(const std::string& path);
// Refuses a file that is cut short or has lost lines. The rows are of today's version, whichever the file has.
void read_text_form(const Source& source, const std::function<void(const Row&)>& visit);
std::string text_form_of(const std::vector<Row>& rows);

}  // namespace coremodels
