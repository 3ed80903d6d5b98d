#include "connectors/dbt/artifacts.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "core/text/error.hpp"
#include "core/text/json_selection.hpp"
#include "core/text/strings.hpp"

namespace coremodels::dbt {
namespace {

using Keys = std::span<const std::string_view>;

bool is_read_in_node(Keys keys) {
  if (keys.size() == 1) {
    return is_one_of(keys[0], {"name",          "database",    "schema",        "alias",       "identifier",
                               "relation_name", "description", "columns",       "config",      "depends_on",
                               "contract",      "constraints", "access",        "version",     "latest_version",
                               "group",         "meta",        "tags",          "source_name", "original_file_path",
                               "test_metadata", "column_name", "attached_node", "owner",       "raw_code",
                               "compiled_code", "language",    "checksum",      "patch_path",  "unrendered_config"});
  }
  if (keys.size() == 2 && keys[0] == "config")
    return is_one_of(keys[1], {"enabled", "materialized", "where", "contract", "access", "group", "meta", "alias",
                               "schema", "database", "snapshot_meta_column_names", "hard_deletes"});
  if (keys.size() == 2 && keys[0] == "unrendered_config") return is_one_of(keys[1], {"alias", "schema", "database"});
  if (keys.size() == 3 && keys[0] == "columns")
    return is_one_of(keys[2], {"name", "description", "data_type", "constraints", "quote", "meta", "config"});
  return keys.size() != 4 || keys[0] != "columns" || keys[2] != "config" || keys[3] == "meta";
}

bool is_read_in_manifest(Keys keys) {
  if (keys.size() == 1) {
    return is_one_of(keys[0], {"metadata", "nodes", "sources", "exposures", "groups", "metrics", "semantic_models",
                               "saved_queries", "functions", "macros"});
  }
  // Those of dbt itself change with each release, and make no columns.
  if (keys[0] == "macros")
    return keys.size() == 2 ? !keys[1].starts_with("macro.dbt.")
                            : keys.size() > 3 || is_one_of(keys[2], {"macro_sql", "depends_on"});
  if (keys.size() == 3 && keys[1].starts_with("test.") && keys[2].ends_with("_code")) return false;
  return keys.size() == 2 || is_read_in_node(keys.subspan(2));
}

bool is_read_in_catalog(Keys keys) {
  if (keys.size() == 1) return is_one_of(keys[0], {"metadata", "nodes", "sources", "errors"});
  return keys.size() != 3 || keys[2] == "columns";
}

void require_object(const Value& value, std::string_view what) {
  if (!value.is_object() && !value.is_null())
    throw InputError(value.where, fmt::format("{} must be an object, not {}.", what, describe(value.kind())));
}

void require_entries(const Value& section, std::string_view name) {
  require_object(section, fmt::format("'{}'", name));
  for (const Member& entry : section.members()) {
    if (!entry.value.is_object()) throw InputError(entry.where, fmt::format("'{}' must be an object.", entry.key));
    require_object(entry.value["columns"], "'columns'");
    for (const Member& column : entry.value["columns"].members()) require_object(column.value, "A column");
  }
}

// The file says what it is in an address that ends in `/KIND/VERSION.json`. Returns the version.
std::string require_kind(const Value& document, std::string_view kind, std::string_view command) {
  const Value& address = document["metadata"]["dbt_schema_version"];
  const std::string advice = fmt::format("Give target/{}.json, which `{}` writes.", kind, command);
  if (!address.is_string()) {
    throw InputError(document.where,
                     fmt::format("This is no dbt {}: it has no 'metadata.dbt_schema_version'. {}", kind, advice));
  }
  const std::filesystem::path path = address.text();
  if (const std::string found = path.parent_path().filename(); found != kind) {
    const std::string_view hint = found == "catalog" ? " A catalog goes after it, as catalog=PATH." : "";
    throw InputError(address.where,
                     fmt::format("This is a dbt '{}' file, given as the {}. {}{}", found, kind, advice, hint));
  }
  if (document["nodes"].is_null()) throw InputError(document.where, fmt::format("The {} has no 'nodes'.", kind));
  for (const char* section : {"nodes", "sources", "exposures"}) require_entries(document[section], section);
  return path.stem();
}

}  // namespace

bool is_manifest(const Source& source) {
  constexpr std::string_view kKey = R"("dbt_schema_version")";
  constexpr std::size_t kLongestValue = 100;
  const std::size_t at = source.text().find(kKey);
  if (at == std::string::npos) return false;
  const std::vector<std::string> pieces = split(source.text().substr(at + kKey.size(), kLongestValue), '"');
  return pieces.size() > 2 && trim(pieces[0]) == ":" && pieces[1].find("/manifest") != std::string::npos;
}

Value read_manifest(const Source& source) {
  Value manifest = parse_json(source, is_read_in_manifest);
  const std::string version = require_kind(manifest, "manifest", "dbt parse");
  if (!is_one_of(version, {"v7", "v8", "v9", "v10", "v11", "v12"})) {
    throw InputError(manifest["metadata"]["dbt_schema_version"].where,
                     fmt::format("The manifest is {}; v7 (dbt 1.3) to v12 can be read.", version));
  }
  return manifest;
}

Value read_catalog(const Source& source) {
  Value catalog = parse_json(source, is_read_in_catalog);
  require_kind(catalog, "catalog", "dbt docs generate");
  return catalog;
}

}  // namespace coremodels::dbt
