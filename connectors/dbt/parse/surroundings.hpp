#pragma once

#include "connectors/dbt/parse/parse.hpp"
#include "connectors/dbt/parse/project_file.hpp"
#include "connectors/dbt/parse/templates.hpp"

namespace coremodels::dbt {

// What bears on a project as a whole: its adapter, and as unread parts its packages and what overrides dbt's own ways.
void add_surroundings(const ProjectFiles& files, const ProjectFile& project, const Definitions& definitions,
                      Parsed& parsed);

}  // namespace coremodels::dbt
