#pragma once

#include "core/audit/connector.hpp"

// The project's own files, which a pull request has and the manifest is only made from.
namespace coremodels::dbt {

// The one that holds `target/`, if the manifest is there; else empty.
std::string project_folder(const std::vector<Artifact>& artifacts);
// The file under that key of the dataset's mixin, from the project's folder; empty if it has none.
std::string file_of(const Type& dataset, std::string_view key);
void locate(const Type& dataset, const Reading& fresh, Finding& finding);

}  // namespace coremodels::dbt
