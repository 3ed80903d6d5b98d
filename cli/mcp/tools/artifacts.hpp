#pragma once

#include <memory>

#include "cli/mcp/tool.hpp"
#include "cli/operations/intake.hpp"

// How the tools that audit and import are given an estate's artifacts.
namespace coremodels::mcp {

std::vector<Member> artifact_arguments();
// It goes on without an optional artifact that cannot be fetched, and refuses to without the required one.
std::unique_ptr<Intake> gather_artifacts(const Call& call);

Member map_argument(std::string_view description);
std::vector<std::string> maps_of(const Call& call);  // each as FROM=TO

}  // namespace coremodels::mcp
