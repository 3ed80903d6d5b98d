#pragma once

#include <vector>

#include "cli/commands/command.hpp"
#include "cli/commands/configuration.hpp"

namespace coremodels {

// `own`, and the options that choose the graph and the configuration.
std::vector<Option> with_graph_options(std::vector<Option> own);
Option config_option();

// What the flags, the environment and the configuration say together. Flags win.
struct Setting {
  explicit Setting(const Arguments& arguments);

  Configuration configuration;
  GraphChoice graph;
};

// From `FROM=TO`.
std::vector<PrefixMap> prefix_maps(const std::vector<std::string>& texts);
Compatibility compatibility_named(const std::string& mode);  // full for none
void require_folders(const std::vector<std::string>& include_folders);

}  // namespace coremodels
