#pragma once

#include <memory>
#include <string>
#include <vector>

#include "cli/operations/access.hpp"
#include "cli/operations/file_tree.hpp"
#include "core/transform/format.hpp"
#include "formats/sql/migrations/folder.hpp"

namespace coremodels {

using MigrationFolder = sql::migrations::Folder;
using MigrationOptions = sql::migrations::Options;

// Those at and below `root`, whose `files` they are; none if `only` is another format than SQL.
std::vector<MigrationFolder> migration_folders(FileTree& tree, const std::string& root,
                                               const std::vector<std::string>& files, const Format* only,
                                               const MigrationOptions& options);
// Takes out of `files` those that the folders account for.
void leave_out(const std::vector<MigrationFolder>& folders, std::vector<std::string>& files);

// Refuses a script or a changelog that a link puts out of reach, before any is looked at. False if there is no script.
bool require_scripts(const Access& access, const std::string& root, const std::vector<std::string>& files);

// One schema: a file, or a folder of migrations. The first is for a user at the command line.
std::unique_ptr<Source> read_schema(const std::string& path, const MigrationOptions& options);
std::unique_ptr<Source> read_schema(const Access& access, const std::string& path, const MigrationOptions& options);

}  // namespace coremodels
