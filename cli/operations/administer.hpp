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
Report create_project(const GraphChoice& graph, const std::string& name, const std::string& id);
Report list_spaces(const GraphChoice& graph);
Report create_space(const GraphChoice& graph, const std::string& name);
// What was at `to` is replaced, if it is a graph.
Report copy_graph(const std::string& from, const std::string& to);

}  // namespace coremodels
