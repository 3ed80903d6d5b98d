#include "cli/operations/administer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/report/markdown.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

Report listing(const char* key, const std::vector<Named>& all) {
  Value list = Value::array();
  std::string table = markdown::table_head({"Name", "Id"});
  for (const Named& one : all) {
    list.push(Value::object({{"id", one.id}, {"name", one.name}}));
    table += markdown::row({one.name, one.id});
  }
  return {Value::object({{key, std::move(list)}}), all.empty() ? fmt::format("There are no {}.\n", key) : table};
}

Report creation(std::string_view noun, const Named& made) {
  return {Value::object({{"success", true}, {"id", made.id}, {"name", made.name}}),
          fmt::format("Created the {} {}, with the id {}.\n", noun, markdown::text(made.name), made.id)};
}

std::vector<Named> visible_projects(std::optional<Store>& store, const Visibility& is_visible) {
  std::vector<Named> projects = store ? projects_in(*store) : std::vector<Named>();
  std::erase_if(projects, [&](const Named& project) { return is_visible && !is_visible(project.id); });
  return projects;
}

}  // namespace

Report list_projects(const GraphChoice& graph, const Visibility& is_visible) {
  std::optional<Store> store = open_store(graph, Store::Access::Read, false);
  return listing("projects", visible_projects(store, is_visible));
}

std::set<std::string> imported_vendors(const GraphChoice& graph, const Visibility& is_visible) {
  std::set<std::string> vendors;
  std::optional<Store> store = open_store(graph, Store::Access::Read, false);
  for (const Named& project : visible_projects(store, is_visible))
    store->scan({project.name, "estate"},
                [&](const Row& row) { vendors.insert(row.estate.substr(0, row.estate.find(':'))); });
  return vendors;
}

Report create_project(const GraphChoice& graph, const std::string& name, const std::string& id) {
  constexpr std::size_t kIdLength = 32;
  if (!id.empty() && (id.size() != kIdLength || !std::all_of(id.begin(), id.end(), is_hex_digit)))
    throw InputError(fmt::format("The id '{}' is not 32 hex digits.", id));
  Store store(graph.path, Store::Access::Write);
  const Named project = add_project(store, name, lower_case(id));
  store.commit();
  return creation("project", project);
}

Report list_spaces(const GraphChoice& graph) {
  return listing("spaces", Project(graph, Store::Access::Read).all_spaces());
}

Report create_space(const GraphChoice& graph, const std::string& name) {
  Project project(graph, Store::Access::Write, true);
  const Named space = project.add_space(name);
  project.commit();
  return creation("space", space);
}

Report copy_graph(const std::string& from, const std::string& to) {
  const std::vector<Row> rows = open_store({from, true}, Store::Access::Read, false).value().find({});
  Store copy(to, Store::Access::Write);
  copy.erase({});
  for (const Row& row : rows) copy.put(row);
  copy.commit();
  return {Value::object({{"success", true}, {"records", rows.size()}}),
          fmt::format("Copied {} records to {}.\n", rows.size(), markdown::text(to))};
}

}  // namespace coremodels
