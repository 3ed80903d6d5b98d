#pragma once

#include <string>
#include <vector>

#include "cli/operations/report.hpp"
#include "core/audit/connector.hpp"
#include "core/compare/change.hpp"

namespace coremodels {

// As the caller spelled it.
struct ScriptRequest {
  Versions<Artifact> schemas;
  std::string vendor;
  std::vector<std::string> renames{};  // OLD_SUBJECT=NEW_NAME
  bool allows_destructive = false;
  // As `transform` was given them when it made the database. A script for that very server is taken as it is.
  std::string package{};
  std::string naming{};
  std::string nested{};
};

// The script that takes a database made from the one schema to the one made from the other. Its gate fails on a
// statement that destroys data, unless that is allowed.
Report write_migration(const ScriptRequest& request);

}  // namespace coremodels
