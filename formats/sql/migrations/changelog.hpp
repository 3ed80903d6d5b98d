#pragma once

#include "formats/sql/migrations/folder.hpp"

// Liquibase's changelogs in XML, YAML and JSON, which say what runs and in which order.
namespace coremodels::sql::migrations {

bool is_changelog(std::string_view file, const ReadFile& read);

// A folder for each changelog that no other includes, if it leads to any SQL. `files` are sorted.
std::vector<Folder> follow_changelogs(const std::string& root, const std::vector<std::string>& files,
                                      const ReadFile& read);

}  // namespace coremodels::sql::migrations
