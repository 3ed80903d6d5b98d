#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/text/source.hpp"

namespace coremodels {

struct CsvRow {
  std::vector<std::string> cells;
  Span where;
  bool ends_line = true;  // the last row of a file that was cut short does not
};

// Reads RFC 4180 rows from `begin` on, one at a time. A row whose cells are all empty is passed over.
void read_csv(const Source& source, std::size_t begin, char separator, const std::function<void(CsvRow&)>& visit);

}  // namespace coremodels
