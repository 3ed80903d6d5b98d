#pragma once

#include "core/audit/connector.hpp"

// Plain schema files, in any format that is read, as an estate.
namespace coremodels::schema_files {

Connector connector();

// One schema of them all. A type that a file imports from another of them is that file's.
Estate read_files(const std::vector<Artifact>& files);
std::vector<Finding> judge(Estate before, Estate after, Compatibility mode);
// Types may move between the files that have one of these.
std::optional<std::string> unit_of(const Estate& file);

}  // namespace coremodels::schema_files
