#include "cli/operations/project.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "connectors/registry.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels {

EstateName::EstateName(const std::string& text) : connector(connector_named(text.substr(0, text.find(':')))) {
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) return;
  name = text.substr(colon + 1);
  if (name.empty()) throw InputError(fmt::format("The estate '{}' has no name after its colon.", text));
}

Project::Project(const GraphChoice& choice, Graph::Access access) {
  if (lower_case(choice.path).ends_with(".jsonl")) {
    throw InputError::in_file(choice.path, "This version keeps a graph in SQLite only. Name a .db file.");
  }
  std::error_code ignored;
  const bool exists = std::filesystem::exists(choice.path, ignored);
  const bool is_default_project = choice.project == Graph::kDefaultProject;
  if (!exists && access == Graph::Access::Read && choice.is_named) {
    throw InputError::in_file(choice.path,
                              "The graph does not exist. Check the path, or create it with `coremodels import`.");
  }
  if (exists || (access == Graph::Access::Write && is_default_project)) {
    id_ = graph_.emplace(choice.path, access).find_project(choice.project);
  }
  if (!id_ && !is_default_project) {
    throw InputError::in_file(choice.path, fmt::format("The graph has no project '{}'.", choice.project));
  }
  if (id_) estates_ = graph_->estates_of(*id_);
}

EstateRecord Project::find(const EstateName& wanted, const std::string& own_name) const {
  std::vector<std::string> names;
  EstateRecord found{.vendor = std::string(wanted.connector.name),
                     .name = wanted.name.empty() ? std::string(wanted.connector.default_estate) : wanted.name};
  if (wanted.name.empty() && !own_name.empty()) found.name = own_name;
  for (const EstateRecord& record : estates_) {
    if (record.vendor != wanted.connector.name || (!wanted.name.empty() && record.name != wanted.name)) continue;
    names.push_back(record.vendor + ":" + record.name);
    found = record;
  }
  if (names.size() > 1) {
    throw InputError(
        fmt::format("There are several {} estates. Name one: {}.", wanted.connector.name, join(names, ", ")));
  }
  return found;
}

GovernedEstate Project::load(const EstateName& wanted, const std::string& own_name) {
  EstateRecord record = find(wanted, own_name);
  return record.id.empty() ? GovernedEstate{std::move(record)} : graph_.value().load(std::move(record));
}

void Project::save(GovernedEstate& governed) {
  Graph& graph = graph_.value();
  graph.add(id_ ? *id_ : graph.create_project(Graph::kDefaultProject), governed);
  graph.commit();
}

}  // namespace coremodels
