#include "connectors/dbt/description.hpp"

#include "connectors/dbt/dataset.hpp"
#include "connectors/dbt/dbt.hpp"

namespace coremodels::dbt {
namespace {

// A setting may be Jinja that gives another text in each environment, so that is kept too.
Value configured_place(const Value& node) {
  Value place = Value::object();
  for (const std::string key : {"alias", "schema", "database"}) {
    const std::string& value = node["config"][key].text();
    const std::string& written = node["unrendered_config"][key].text();
    if (!value.empty()) place.add(key, value);
    if (!written.empty() && written != value) place.add(key + "AsWritten", written);
  }
  return place;
}

bool has_constraints(const Value& node) {
  return !node["constraints"].items().empty() ||
         std::ranges::any_of(node["columns"].members(),
                             [](const Member& column) { return !column.value["constraints"].items().empty(); });
}

}  // namespace

void add_description(const Value& text, Facts& facts) {
  if (!trim(text.text()).empty() && !has(facts, Feature::Description))
    facts.emplace_back(Feature::Description, text, text.where);
}

void add_annotations(const Value& node, Facts& facts) {
  add_description(node["description"], facts);
  for (const Member& mapping : setting(node, "meta")[kMapsTo].members()) {
    if (mapping.value.is_string()) facts.emplace_back(Feature::Mapping, mapping.value, mapping.where, mapping.key);
  }
}

bool has_contract(const Value& node) {
  return node["contract"]["enforced"].is_true() || node["config"]["contract"]["enforced"].is_true();
}

Type describe_dataset(const Resource& resource, const Project& project) {
  const Value& node = resource.value;
  const bool is_source = kind_of(resource.key) == "source";
  const std::string& version = node["version"].text();
  Type type;
  type.name = node["name"].text() + (version.empty() ? "" : "_v" + version);
  type.scope = is_source ? node["source_name"].text() : package_of(resource.key);
  type.path = resource.key;
  type.where = resource.where;
  add_annotations(node, type.facts);
  std::string owner = name_of_owner(setting(node, "meta")["owner"]);
  const Value* group = project.group(setting(node, "group").text());
  if (owner.empty() && group != nullptr) owner = name_of_owner((*group)["owner"]);
  if (!owner.empty()) type.facts.emplace_back(Feature::Owner, owner, type.where);
  if (has_contract(node)) type.facts.emplace_back(Feature::Contract, true, type.where);

  Value& metadata = edit_metadata(type.facts);
  const auto put = [&](const char* key, const Value& value) {
    if (!value.text().empty() || !value.items().empty()) metadata.add(key, value);
  };
  put("name", node["name"]);
  put("source", node["source_name"]);
  put("version", node["version"]);
  put("latestVersion", node["latest_version"]);
  if (!project.name().empty() && package_of(resource.key) != project.name()) put("package", package_of(resource.key));
  put("database", node["database"]);
  put("schema", node["schema"]);
  put("table", table_name_of(resource));
  put("materialized", node["config"]["materialized"]);
  put("access", node["access"].is_null() ? node["config"]["access"] : node["access"]);
  put("tags", node["tags"]);
  put("file", node["original_file_path"]);
  put(kAdapter, project.adapter());
  const bool is_in_catalog = project.catalog_columns(resource.key) != nullptr;
  put(kInCatalog, is_in_catalog);
  if (is_source) return type;
  if (is_in_catalog && project.is_catalog_older()) put(kCatalogIsOlder, true);
  if (has_constraints(node)) put("hasConstraints", true);
  const std::string& yaml = node["patch_path"].text();  // PACKAGE://PATH
  if (const std::size_t colon = yaml.find("://"); colon != std::string::npos) put(kYaml, yaml.substr(colon + 3));
  metadata.add(kConfigured, configured_place(node));
  return type;
}

}  // namespace coremodels::dbt
