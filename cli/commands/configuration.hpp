#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/operations/gate.hpp"

namespace coremodels {

// `coremodels.yaml`, whose form docs/coremodels.schema.json publishes. Its paths are made relative to the working
// directory.
struct Configuration {
  struct Estate {
    std::string name;                    // VENDOR or VENDOR:NAME
    std::vector<std::string> artifacts;  // as on the command line
    std::vector<std::string> maps{};
    std::vector<std::string> includes{};
    std::string mode{};
    std::string format{};
  };

  std::string file;  // empty if there is none
  std::string graph;
  std::string project;
  std::string style;
  std::vector<Estate> estates;
  Policy policy;
};

// From `path`, or else from the nearest `coremodels.yaml` in the working directory or above.
Configuration read_configuration(const std::optional<std::string>& path);

}  // namespace coremodels
