#pragma once

#include <string>
#include <vector>

#include "core/text/value.hpp"

namespace coremodels::dbt {

constexpr const char* kProjectFile = "dbt_project.yml";

// What `dbt_project.yml` says. Paths are from its folder.
class ProjectFile {
 public:
  explicit ProjectFile(const Source& source);

  const Value& operator[](std::string_view key) const { return top_[key]; }
  const std::string& name() const { return top_["name"].text(); }
  // For "model", "seed", "snapshot", "macro", "analysis" or "test".
  std::vector<std::string> paths_of(const std::string& kind) const;
  // All that dbt reads or writes.
  std::vector<std::string> own_folders() const;
  std::string manifest_path() const;
  // What a section such as `models` gives to the resource that these folders and names lead to.
  Value settings_of(std::string_view section, const std::vector<std::string>& steps) const;

 private:
  std::vector<std::string> paths_at(const std::string& key, const std::string& usual) const;

  Value top_;
};

// Lays settings over those of a lower rank, as dbt does.
void merge_settings(const Value& higher, Value& settings);
// dbt reads YAML 1.1, in which `no` and `off` are booleans too.
Value as_switch(const Value& value);

}  // namespace coremodels::dbt
