#pragma once

#include <set>

#include "cli/repository/inventory.hpp"

namespace coremodels {

struct SchemaFile {
  std::string format;
  std::string title;  // the format's
  std::set<std::string> includes{};
};

struct SchemaFiles {
  std::map<std::string, SchemaFile> schemas;
  std::set<std::string> parts;  // of API descriptions
};

// Names a folder where it can, so that the files to come are checked too, and else the files. `all` are the
// repository's, sorted.
std::vector<Inventory::Estate> estates_of(const SchemaFiles& found, const std::vector<std::string>& all);

}  // namespace coremodels
