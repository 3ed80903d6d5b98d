#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/operations/write.hpp"
#include "core/audit/connector.hpp"
#include "core/graph/network.hpp"
#include "core/graph/stored_estate.hpp"

namespace coremodels {

class Network;

constexpr const char* kDefaultProject = "default";

struct GraphChoice {
  std::string path = "coremodels.db";
  bool is_named = false;  // then it has to exist for a reader: a typo must not look like a graph with nothing in it
  std::string project = kDefaultProject;  // its name or id
  std::vector<std::string> spaces{};      // likewise; none means the whole project
};

// `VENDOR` or `VENDOR:NAME`.
struct EstateName {
  explicit EstateName(const std::string& text);

  const Connector& connector;
  std::string name;  // empty: the vendor's only estate, or its default name
};

// A project or a space.
struct Named {
  std::string id;
  std::string name;
};

// Null where there is no file, unless that is an error or `may_create`.
std::unique_ptr<Store> open_store(const GraphChoice& choice, Store::Access access, bool may_create);
std::vector<Named> projects_in(Store& store);
Named add_project(Store& store, const std::string& name, std::string id = {});

// One project of the graph, for the length of one operation. Reading creates and changes nothing.
class Project {
 public:
  // Only the default project is made by a write, and only if `may_create`.
  Project(const GraphChoice& choice, Store::Access access, bool may_create = false);

  const Named& identity() const { return identity_; }
  const std::vector<EstateRecord>& estates() const { return estates_; }
  std::vector<Named> all_spaces();
  const std::vector<std::string>& chosen_spaces() const { return spaces_; }  // their names
  Named add_space(const std::string& name);

  // An estate that was never imported is not stored. `own_name` is what its artifacts call it, if they do.
  EstateRecord find(const EstateName& wanted, const std::string& own_name = "") const;
  // The stored estate that `find` gives whatever the artifacts call it, if there is one.
  std::optional<EstateRecord> find_only(const EstateName& wanted) const;
  EstateRecord find_imported(const EstateName& wanted) const;
  StoredEstate open(const EstateRecord& record);
  // Its datasets are those in the chosen spaces.
  Estate load_chosen(const EstateRecord& record);
  Network network();  // it reads from the project for as long as it is walked
  Store* store() { return store_.get(); }
  // Ends the use of the project.
  Write finish(Report report, bool has_changed = true);

 private:
  std::unique_ptr<Store> store_;
  Named identity_;
  std::vector<std::string> spaces_;
  std::vector<EstateRecord> estates_;
};

}  // namespace coremodels
