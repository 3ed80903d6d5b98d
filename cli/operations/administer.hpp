#pragma once

#include <set>
#include <string>

#include "cli/operations/project.hpp"
#include "cli/operations/report.hpp"

// The operations on the graph file, its projects and their spaces.
namespace coremodels {

// Is asked with a project's id. Without one, all projects count.
using Visibility = std::function<bool(const std::string&)>;

Report list_projects(const GraphChoice& graph, const Visibility& is_visible = nullptr);
// Those with an estate in any project.
std::set<std::string> imported_vendors(const GraphChoice& graph, const Visibility& is_visible);
Write create_project(const GraphChoice& graph, const std::string& name, const std::string& id);
Report list_spaces(const GraphChoice& graph);
Write create_space(const GraphChoice& graph, const std::string& name);
// Each project of `from` takes the place of its namesake in `to`, which keeps its others.
Write copy_graph(const std::string& from, const std::string& to);

}  // namespace coremodels
