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

std::vector<Named> visible_projects(Store* store, const Visibility& is_visible) {
  std::vector<Named> projects = store != nullptr ? projects_in(*store) : std::vector<Named>();
  std::erase_if(projects, [&](const Named& project) { return is_visible && !is_visible(project.id); });
  return projects;
}

}  // namespace

Report list_projects(const GraphChoice& graph, const Visibility& is_visible) {
  const std::unique_ptr<Store> store = open_store(graph, Store::Access::Read, false);
  return listing("projects", visible_projects(store.get(), is_visible));
}

std::set<std::string> imported_vendors(const GraphChoice& graph, const Visibility& is_visible) {
  std::set<std::string> vendors;
  const std::unique_ptr<Store> store = open_store(graph, Store::Access::Read, false);
  for (const Named& project : visible_projects(store.get(), is_visible))
    store->scan({project.name, "estate"},
                [&](const Row& row) { vendors.insert(row.estate.substr(0, row.estate.find(':'))); });
  return vendors;
}

Write create_project(const GraphChoice& graph, const std::string& name, const std::string& id) {
  constexpr std::size_t kIdLength = 32;
  if (!id.empty() && (id.size() != kIdLength || !std::all_of(id.begin(), id.end(), is_hex_digit)))
    throw InputError(fmt::format("The id '{}' is not 32 hex digits.", id));
  auto store = std::make_unique<Store>(graph.path, Store::Access::Write);
  const Named project = add_project(*store, name, lower_case(id));
  return Write(creation("project", project), std::move(store));
}

Report list_spaces(const GraphChoice& graph) {
  return listing("spaces", Project(graph, Store::Access::Read).all_spaces());
}

Write create_space(const GraphChoice& graph, const std::string& name) {
  Project project(graph, Store::Access::Write, true);
  return project.finish(creation("space", project.add_space(name)));
}

Write copy_graph(const std::string& from, const std::string& to) {
  std::unique_ptr<Store> original = open_store({from, true}, Store::Access::Read, false);
  const std::vector<Named> copied = projects_in(*original);
  const std::vector<Row> rows = original->find({});
  original.reset();  // it may be the same file

  auto copy = std::make_unique<Store>(to, Store::Access::Write);
  std::vector<std::string> kept;
  for (const Named& project : projects_in(*copy)) {
    const auto has_its = [&](std::string Named::*part) {
      return std::any_of(copied.begin(), copied.end(), [&](const Named& one) { return one.*part == project.*part; });
    };
    if (has_its(&Named::name) != has_its(&Named::id)) {
      copy->refuse(fmt::format("Its project '{}' has the {} of another in {}, so the copy would lose one of the two.",
                               project.name, has_its(&Named::id) ? "id" : "name", from));
    }
    has_its(&Named::name) ? copy->erase({project.name}) : kept.push_back(project.name);
  }
  for (const Row& row : rows) copy->put(row);
  Report report{Value::object({{"success", true}, {"records", rows.size()}, {"keptProjects", Value::strings(kept)}}),
                fmt::format("Copied {} records to {}.\n", rows.size(), markdown::text(to))};
  if (!kept.empty()) report.markdown += fmt::format("It keeps its own: {}.\n", markdown::text(join(kept, ", ")));
  return Write(std::move(report), std::move(copy));
}

}  // namespace coremodels
