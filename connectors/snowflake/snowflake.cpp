#include "connectors/snowflake/snowflake.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "connectors/snowflake/account.hpp"
#include "formats/sql/dialects/dialect.hpp"

namespace coremodels::snowflake {
namespace {

constexpr std::array kArtifacts{
    ArtifactKind{"columns", "the rows of INFORMATION_SCHEMA.COLUMNS, as JSON or CSV"},
    ArtifactKind{"tables", "the rows of INFORMATION_SCHEMA.TABLES, as JSON or CSV"},
    ArtifactKind{"primary_keys", "the rows of SHOW PRIMARY KEYS, as JSON or CSV"},
    ArtifactKind{"foreign_keys", "the rows of SHOW IMPORTED KEYS, as JSON or CSV"},
    ArtifactKind{"dependencies", "the rows of SNOWFLAKE.ACCOUNT_USAGE.OBJECT_DEPENDENCIES, as JSON or CSV"},
};

void copy_nullability(Type& partial, const Type& fuller) {
  std::unordered_map<std::string_view, bool> required;
  for (const Element& column : fuller.elements) required[column.name] = column.required;
  for (Element& column : partial.elements) column.required |= required[column.name];
}

std::vector<std::string> fill_gaps(Type& partial, const Type& fuller, Graft& graft) {
  std::vector<std::string> missing;
  const auto lacks = [&](const char* artifact) {
    if (is_told(partial, artifact) || !is_told(fuller, artifact)) return false;
    mark_told(partial, artifact);
    missing.emplace_back(artifact);
    return true;
  };
  const auto copy = [&](Feature feature) {
    if (has(partial.facts, feature)) return;
    for (const Fact& fact : fuller.facts) {
      if (fact.feature == feature) partial.facts.push_back(graft.copy_fact(fact, partial.path));
    }
  };
  if (lacks(evidence::kTables)) {
    copy(Feature::Description);
    copy(Feature::Owner);
    for (const Member& member : metadata_of(fuller.facts).members()) {
      if (metadata_of(partial.facts).find(member.key) == nullptr) edit_metadata(partial).add(member.key, member.value);
    }
  }
  if (lacks(evidence::kPrimaryKeys)) copy(Feature::PrimaryKey);
  if (lacks(evidence::kForeignKeys)) copy(Feature::ForeignKey);
  if (lacks(evidence::kNullability)) copy_nullability(partial, fuller);
  return missing;
}

std::optional<TableName> table_of(const Type& dataset) {
  const Value& metadata = metadata_of(dataset.facts);
  return TableName{metadata["database"].text(), metadata["schema"].text(), dataset.name};
}

bool recognises(const Source& source) {
  constexpr std::size_t kLongestHead = 8192;
  const std::string head = upper_case(std::string_view(source.text()).substr(0, kLongestHead));
  return head.find("COLUMN_NAME") != std::string::npos && head.find("TABLE_CATALOG") != std::string::npos &&
         reads_as(connector(), source);
}

}  // namespace

bool is_view(const Type& table) { return metadata_of(table.facts)["table_type"].text().ends_with("VIEW"); }

bool is_told(const Type& table, std::string_view evidence) {
  const std::vector<Value>& told = metadata_of(table.facts)["told"].items();
  return std::any_of(told.begin(), told.end(), [&](const Value& one) { return one.is_text(evidence); });
}

void mark_told(Type& table, std::string_view evidence) {
  if (!is_told(table, evidence)) edit_metadata(table).slot("told").push(evidence);
}

Connector connector() {
  return {.name = kVendor,
          .title = "Snowflake",
          .default_estate = "snowflake-account",
          .artifacts = kArtifacts,
          .read = read_account,
          .rules = rules(),
          .fill_gaps = fill_gaps,
          .table_of = table_of,
          .landed_name = sql::kSnowflake.names.landed,
          .generate = generate_ddl,
          .recognises = recognises};
}

}  // namespace coremodels::snowflake
