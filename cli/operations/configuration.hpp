#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/operations/gate.hpp"
#include "cli/operations/migrations.hpp"

namespace coremodels {

// Two estates to reconcile.
struct EstatePair {
  std::string a;
  std::string b;
  std::vector<std::string> maps{};  // as on the command line
};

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
    std::string source_vendor{};
    MigrationOptions migrations{};
    std::vector<std::string> protect{};
  };

  // The listed estate that `name` stands for, or else one with just that name. A bare vendor stands for its only one,
  // unless the caller brings artifacts, which may be of another.
  Estate estate_named(const std::string& name, bool has_own_artifacts) const;

  std::string file;  // empty if there is none
  std::string graph;
  std::string project;
  std::string style;
  std::vector<Estate> estates;
  std::vector<EstatePair> reconcile;
  Policy policy;
};

// A configuration, and the graph that it and the caller choose together.
struct Workspace {
  Configuration configuration;
  GraphChoice graph;
};

// From `path`, or else from the nearest `coremodels.yaml` in the working directory or above.
Configuration read_configuration(const std::optional<std::string>& path);
Configuration parse_configuration(const Source& source);

}  // namespace coremodels
