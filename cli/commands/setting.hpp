#pragma once

#include <vector>

#include "cli/commands/command.hpp"
#include "cli/operations/configuration.hpp"
#include "core/net/fetch.hpp"

namespace coremodels {

// `own`, and the options that choose the graph and the configuration.
std::vector<Option> with_graph_options(std::vector<Option> own);
Option config_option();

void protect_graph(const std::string& path);

// What the flags, the environment and the configuration say together. Flags win.
Workspace workspace_of(const Arguments& arguments);

Option encoding_option();
// Empty for UTF-8.
std::string encoding_of(const Arguments& arguments);

// `own`, and the options on how files and folders of migrations are read.
std::vector<Option> with_migration_options(std::vector<Option> own);
MigrationOptions migration_options_of(const Arguments& arguments, MigrationOptions configured = {});

// `own`, and the options that widen what may be fetched.
std::vector<Option> with_trust_options(std::vector<Option> own);
http::Trust trust_of(const Arguments& arguments);

}  // namespace coremodels
