#include "cli/operations/project.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "connectors/registry.hpp"
#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels {
namespace {

const Named* find_named(const std::vector<Named>& all, const std::string& wanted) {
  auto found = std::find_if(all.begin(), all.end(), [&](const Named& one) { return one.id == wanted; });
  if (found == all.end())
    found = std::find_if(all.begin(), all.end(), [&](const Named& one) { return one.name == wanted; });
  return found != all.end() ? &*found : nullptr;
}

EstateRecord record_of(const Row& row) {
  const Value value = parse_stored_json(row.value);
  const std::size_t colon = row.estate.find(':');
  return {row.estate.substr(0, colon),
          row.estate.substr(colon + 1),
          value["importedAt"].text(),
          value["fingerprint"].text(),
          value["counts"],
          value["facts"]};
}

bool is_meant_by(const EstateName& wanted, const EstateRecord& record) {
  return record.vendor == wanted.connector.name && (wanted.name.empty() || record.name == wanted.name);
}

}  // namespace

EstateName::EstateName(const std::string& text) : connector(connector_named(text.substr(0, text.find(':')))) {
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) return;
  name = text.substr(colon + 1);
  if (name.empty()) throw InputError(fmt::format("The estate '{}' has no name after its colon.", text));
}

std::unique_ptr<Store> open_store(const GraphChoice& choice, Store::Access access, bool may_create) {
  std::error_code ignored;
  if (may_create || std::filesystem::exists(choice.path, ignored)) return std::make_unique<Store>(choice.path, access);
  if (!choice.is_named) return nullptr;
  throw InputError::in_file(choice.path,
                            "The graph does not exist. Check the path, or create it with `coremodels import`.");
}

// They are listed under no project, so that one look-up finds them all.
std::vector<Named> projects_in(Store& store) {
  std::vector<Named> projects;
  store.scan({"", "project"}, [&](const Row& row) {
    projects.push_back({parse_stored_json(row.value)["id"].text(), row.part});
  });
  return projects;
}

Named add_project(Store& store, const std::string& name, std::string id) {
  if (id.empty()) id = node_id({"project", name});
  const std::vector<Named> projects = projects_in(store);
  if (name.empty()) throw InputError("A project needs a name.");
  for (const std::string& taken : {name, id}) {
    if (find_named(projects, taken) != nullptr)
      store.refuse(fmt::format("The graph has a project '{}' already.", taken));
  }
  store.put({"", "", "", "project", name, "", compact_json(Value::object({{"id", id}}))});
  return {id, name};
}

Project::Project(const GraphChoice& choice, Store::Access access, bool may_create)
    : store_(open_store(choice, access, may_create && choice.project == kDefaultProject && choice.spaces.empty())),
      identity_{node_id({"project", kDefaultProject}), kDefaultProject} {
  const std::vector<Named> projects = store_ ? projects_in(*store_) : std::vector<Named>();
  if (const Named* found = find_named(projects, choice.project)) {
    identity_ = *found;
    store_->scan({identity_.name, "estate"}, [&](const Row& row) { estates_.push_back(record_of(row)); });
  } else if (choice.project != identity_.name && choice.project != identity_.id) {
    throw InputError::in_file(choice.path, fmt::format("The graph has no project '{}'.", choice.project));
  } else if (may_create && store_) {
    add_project(*store_, kDefaultProject);
  }
  const std::vector<Named> spaces = all_spaces();
  for (const std::string& wanted : choice.spaces) {
    const Named* space = find_named(spaces, wanted);
    if (space == nullptr)
      throw InputError(fmt::format("spaceId '{}' is invalid, you have to provide a valid spaceId.", wanted));
    spaces_.push_back(space->name);
  }
}

std::vector<Named> Project::all_spaces() {
  std::vector<Named> spaces;
  if (store_)
    store_->scan({identity_.name, "space", ""}, [&](const Row& row) {
      spaces.push_back({parse_stored_json(row.value)["id"].text(), row.part});
    });
  return spaces;
}

Named Project::add_space(const std::string& name) {
  if (name.empty()) throw InputError("A space needs a name.");
  if (find_named(all_spaces(), name) != nullptr)
    throw InputError(fmt::format("The project has a space '{}' already.", name));
  Named space{node_id({identity_.name, "space", name}), name};
  store_->put({identity_.name, "", "", "space", name, "", compact_json(Value::object({{"id", space.id}}))});
  return space;
}

EstateRecord Project::find(const EstateName& wanted, const std::string& own_name) const {
  EstateRecord found{.vendor = std::string(wanted.connector.name), .name = wanted.name};
  if (found.name.empty()) found.name = own_name.empty() ? wanted.connector.default_estate : own_name;
  std::vector<std::string> names;
  for (const EstateRecord& record : estates_) {
    if (!is_meant_by(wanted, record)) continue;
    if (record.name == own_name) return record;
    names.push_back(record.key());
    found = record;
  }
  if (names.size() > 1)
    throw InputError(
        fmt::format("There are several {} estates. Name one: {}.", wanted.connector.name, join(names, ", ")));
  return found;
}

std::optional<EstateRecord> Project::find_only(const EstateName& wanted) const {
  const auto fits = [&](const EstateRecord& record) { return is_meant_by(wanted, record); };
  if (std::count_if(estates_.begin(), estates_.end(), fits) != 1) return std::nullopt;
  return *std::find_if(estates_.begin(), estates_.end(), fits);
}

EstateRecord Project::find_imported(const EstateName& wanted) const {
  EstateRecord record = find(wanted);
  if (!record.is_stored()) throw InputError(fmt::format("The estate {} has not been imported.", record.key()));
  return record;
}

StoredEstate Project::open(const EstateRecord& record) { return {*store_, identity_.name, record.key()}; }

Estate Project::load_chosen(const EstateRecord& record) {
  if (!record.is_stored()) return {};
  StoredEstate stored = open(record);
  Estate estate = stored.load();
  if (spaces_.empty()) return estate;
  const std::set<std::string> inside = stored.datasets_in(spaces_);
  std::erase_if(estate.datasets,
                [&](const Dataset& dataset) { return !inside.contains(estate.type_of(dataset).path); });
  std::erase_if(estate.lineage, [&](const Edge& edge) { return !inside.contains(edge.to); });
  return estate;
}

Write Project::finish(Report report, bool has_changed) {
  return Write(std::move(report), has_changed ? std::move(store_) : nullptr);
}

Network Project::network() {
  Network network;
  for (const EstateRecord& record : estates_) {
    StoredEstate stored = open(record);
    network.add(record.key(), stored.lineage());
    network.add(record.key(), stored.links());
    network.add_owners(record.key(), [stored]() mutable { return stored.owners(); });
  }
  return network;
}

}  // namespace coremodels
