#include "connectors/dbt/project.hpp"

#include <fmt/core.h>
#include <md5.h>

#include <algorithm>
#include <array>
#include <set>

#include "connectors/dbt/artifacts.hpp"
#include "connectors/dbt/jinja.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"

namespace coremodels::dbt {
namespace {

template <class Index>
auto look_up(const Index& index, const typename Index::key_type& key) {
  const auto found = index.find(key);
  return found != index.end() ? found->second : typename Index::mapped_type{};
}

bool is_enabled(const Value& node) {
  const Value& enabled = node["config"]["enabled"];
  return !enabled.is_boolean() || enabled.is_true();
}

std::string md5_of(std::string_view text) {
  std::array<char, MD5_DIGEST_STRING_LENGTH> digest{};
  return MD5Data(reinterpret_cast<const std::uint8_t*>(text.data()), text.size(), digest.data());
}

bool fits(const Call& call, const Resource& dataset) {
  if (!call.package.empty() && call.package != package_of(dataset.key)) return false;
  const Value& latest = dataset.value["latest_version"];
  if (call.version.empty() && latest.is_null()) return true;
  return dataset.value["version"].text() == (call.version.empty() ? latest.text() : call.version);
}

}  // namespace

std::string_view kind_of(std::string_view id) { return id.substr(0, id.find('.')); }

std::string_view package_of(std::string_view id) { return kind_of(id.substr(id.find('.') + 1)); }

const Value& setting(const Value& node, std::string_view key) {
  const Value& configured = node["config"][key];
  const bool is_unset = configured.is_null() || (configured.is_object() && configured.members().empty());
  return is_unset ? node[key] : configured;
}

std::string name_of_owner(const Value& owner) {
  if (owner.is_object()) return name_of_owner(owner[owner["name"].text().empty() ? "email" : "name"]);
  return owner.is_array() ? join(owner.texts(), ", ") : owner.text();
}

std::string table_name_of(const Resource& dataset) {
  if (dataset.value["config"]["materialized"].is_text("ephemeral")) return "";
  const Value& own = dataset.value[kind_of(dataset.key) == "source" ? "identifier" : "alias"];
  return own.text().empty() ? dataset.value["name"].text() : own.text();
}

Project::Project(const std::vector<Artifact>& artifacts) {
  for (const Artifact& artifact : artifacts) {
    if (artifact.name != "manifest") continue;
    Value manifest = read_manifest(*artifact.source);
    if (!manifest_.is_null())
      throw InputError(manifest.where, "This is a second manifest. Each dbt project is an estate of its own.");
    manifest_ = std::move(manifest);
  }
  index_manifest();
  index_definitions();
  name_ = find_name();
  for (const Artifact& artifact : artifacts) {
    if (artifact.name == "catalog") add_catalog(*artifact.source);
  }
}

void Project::index_manifest() {
  for (const char* section : {"nodes", "sources", "exposures"}) {
    for (const Resource& resource : manifest_[section].members()) {
      if (!is_enabled(resource.value)) continue;
      const std::string_view kind = kind_of(resource.key);
      if (kind == "test") tests_.push_back(&resource);
      if (kind == "exposure") exposures_.push_back(&resource);
      if (is_one_of(kind, {"model", "seed", "snapshot", "source"}) && by_id_.emplace(resource.key, &resource).second)
        datasets_.push_back(&resource);
    }
  }
  for (auto* list : {&datasets_, &tests_, &exposures_})
    std::sort(list->begin(), list->end(), [](const Resource* a, const Resource* b) { return a->key < b->key; });
  for (const Resource* dataset : datasets_) {
    const Value& node = dataset->value;
    if (!node["name"].is_string()) throw InputError(dataset->where, fmt::format("'{}' has no 'name'.", dataset->key));
    const std::string source = kind_of(dataset->key) == "source" ? node["source_name"].text() + "\n" : "";
    by_call_[source + node["name"].text()].push_back(dataset);
    std::string relation = lower_case(table_name_of(*dataset));
    by_relation_[relation].push_back(dataset);
    for (const char* part : {"schema", "database"})
      by_relation_[relation.insert(0, lower_case(node[part].text()) + ".")].push_back(dataset);
  }
}

void Project::index_definitions() {
  for (const char* section : {"metrics", "semantic_models", "saved_queries", "functions"}) {
    for (const Resource& resource : manifest_[section].members()) intermediaries_[resource.key] = &resource.value;
  }
  for (const Resource& group : manifest_["groups"].members()) groups_[group.value["name"].text()] = &group.value;
  for (const Resource& macro : manifest_["macros"].members()) {
    if (package_of(macro.key) != "dbt_" + adapter()) macros_[macro.key] = &macro.value;
  }
}

// Before v10 a manifest has only the digest of the name, which is that of one of its packages.
std::string Project::find_name() const {
  const Value& metadata = manifest_["metadata"];
  if (!metadata["project_name"].text().empty()) return metadata["project_name"].text();
  std::set<std::string_view> packages;
  for (const Resource* dataset : datasets_) packages.insert(package_of(dataset->key));
  for (const std::string_view package : packages) {
    if (packages.size() == 1 || metadata["project_id"].is_text(md5_of(package))) return std::string(package);
  }
  return "";
}

void Project::add_catalog(const Source& source) {
  const Value& catalog = catalogs_.emplace_back(read_catalog(source));
  const std::string& written = catalog["metadata"]["generated_at"].text();
  is_catalog_older_ |= !written.empty() && written < manifest_["metadata"]["generated_at"].text();
  for (const Value& error : catalog["errors"].items()) catalog_errors_.push_back(&error);
  const Resource* stranger = nullptr;
  bool is_ours = false;
  for (const char* section : {"nodes", "sources"}) {
    for (const Resource& table : catalog[section].members()) {
      stranger = &table;
      is_ours |= by_id_.contains(table.key) || package_of(table.key) == name_;
      // No table is without columns: the warehouse did not show them.
      if (!table.value["columns"].members().empty()) catalog_columns_[table.key] = &table.value["columns"];
    }
  }
  if (stranger != nullptr && !is_ours && !name_.empty()) {
    throw InputError(stranger->where, fmt::format("The catalog is of another project: it has nothing of '{}'.", name_));
  }
}

// The resource is part of `manifest_`.
void Project::release(const Resource& dataset) {  // NOLINT(readability-convert-member-functions-to-static)
  if (Value* columns = const_cast<Resource&>(dataset).value.find("columns")) *columns = {};
}

const Resource* Project::dataset(std::string_view id) const { return look_up(by_id_, id); }
const Value* Project::intermediary(std::string_view id) const { return look_up(intermediaries_, id); }
const Value* Project::macro(std::string_view id) const { return look_up(macros_, id); }
const Value* Project::group(std::string_view name) const { return look_up(groups_, name); }
const Value* Project::catalog_columns(std::string_view id) const { return look_up(catalog_columns_, id); }

const Resource* Project::dataset_called(std::string_view jinja, const Resource& user) const {
  const std::optional<Call> call = find_call(jinja);
  if (!call) return nullptr;
  const std::vector<Value>& used = user.value["depends_on"]["nodes"].items();
  const auto rank = [&](const Resource* dataset) {
    const bool is_used = std::ranges::any_of(used, [&](const Value& id) { return id.is_text(dataset->key); });
    return std::tuple(is_used, package_of(dataset->key) == name_, package_of(dataset->key) == package_of(user.key));
  };
  const Resource* best = nullptr;
  for (const Resource* dataset :
       look_up(by_call_, call->source.empty() ? call->name : call->source + "\n" + call->name)) {
    if (fits(*call, *dataset) && (best == nullptr || rank(dataset) > rank(best))) best = dataset;
  }
  return best;
}

const Resource* Project::dataset_at(std::string_view relation) const {
  std::string name = lower_case(trim(relation));
  std::erase_if(name, [](char c) { return c == '"' || c == '`' || c == '[' || c == ']'; });
  for (bool is_exact = true; !name.empty(); is_exact = false) {
    if (const auto found = by_relation_.find(name); found != by_relation_.end()) {
      // A seed and a source may be one table.
      const bool is_whole = is_exact && name.find('.') != std::string::npos;
      return is_whole || found->second.size() == 1 ? found->second.front() : nullptr;
    }
    const std::size_t dot = name.find('.');
    name.erase(0, dot == std::string::npos ? dot : dot + 1);
  }
  return nullptr;
}

}  // namespace coremodels::dbt
