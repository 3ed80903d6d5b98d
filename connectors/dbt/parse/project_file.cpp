#include "connectors/dbt/parse/project_file.hpp"

#include <filesystem>

#include "connectors/dbt/jinja.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/yaml.hpp"

namespace coremodels::dbt {
namespace {

bool is_mapping_setting(std::string_view key) {
  return is_one_of(key, {"contract", "meta", "column_types", "snapshot_meta_column_names"});
}

void require_plain(const Value& value) {
  if (!has_jinja(value.text())) return;
  throw InputError(value.where,
                   "The project's files cannot be found without rendering this Jinja. Compare two of its manifests.");
}

}  // namespace

ProjectFile::ProjectFile(const Source& source) : top_(parse_yaml(source)) {
  if (name().empty()) throw InputError(top_.where, "The dbt project has no 'name'.");
  require_plain(top_["name"]);
}

std::vector<std::string> ProjectFile::paths_at(const std::string& key, const std::string& usual) const {
  const Value& given = top_[key];
  if (given.is_null()) return {usual};
  std::vector<std::string> paths;
  for (const Value& path : given.is_array() ? given.items() : std::vector{given}) {
    require_plain(path);
    paths.push_back((std::filesystem::path(path.text()) / "").lexically_normal().parent_path());
  }
  return paths;
}

std::vector<std::string> ProjectFile::paths_of(const std::string& kind) const {
  // The names of before dbt 1.0 still work.
  const std::string former = kind == "model" ? "source-paths" : kind == "seed" ? "data-paths" : "";
  return paths_at(top_[former].is_null() ? kind + "-paths" : former, kind == "analysis" ? "analyses" : kind + "s");
}

std::vector<std::string> ProjectFile::own_folders() const {
  std::vector<std::string> folders{std::filesystem::path(manifest_path()).parent_path(), "dbt_packages", "logs"};
  for (const char* kind : {"model", "seed", "snapshot", "macro", "analysis", "test"})
    std::ranges::move(paths_of(kind), std::back_inserter(folders));
  return folders;
}

std::string ProjectFile::manifest_path() const {
  const std::string& target = top_["target-path"].text();
  return std::filesystem::path(target.empty() || has_jinja(target) ? "target" : target) / "manifest.json";
}

Value ProjectFile::settings_of(std::string_view section, const std::vector<std::string>& steps) const {
  Value settings = Value::object();
  const Value* level = &top_[section];
  for (std::size_t at = 0; level->is_object(); ++at) {
    Value own = *level;
    std::erase_if(own.edit_members(), [](const Member& member) {
      return member.value.is_object() && !member.key.starts_with('+') && !is_mapping_setting(member.key);
    });
    merge_settings(own, settings);
    if (at > steps.size()) break;
    level = &(*level)[at == 0 ? name() : steps[at - 1]];
  }
  return settings;
}

void merge_settings(const Value& higher, Value& settings) {
  for (const Member& member : higher.members()) {
    std::string key = member.key.substr(member.key.starts_with('+') ? 1 : 0);
    if (is_one_of(key, {"target_schema", "target_database"})) key.erase(0, key.find('_') + 1);
    Value& setting = settings.slot(key);
    if (!is_mapping_setting(key) || !member.value.is_object()) {
      setting = key == "enabled" ? as_switch(member.value) : member.value;
      continue;
    }
    if (!setting.is_object()) setting = Value::object();
    for (const Member& part : member.value.members())
      setting.slot(part.key) = key == "contract" ? as_switch(part.value) : part.value;
  }
}

Value as_switch(const Value& value) {
  const std::string word = value.is_string() ? lower_case(value.text()) : "";
  if (is_one_of(word, {"true", "yes", "on"})) return true;
  return is_one_of(word, {"false", "no", "off"}) ? Value(false) : value;
}

}  // namespace coremodels::dbt
