// Version 3.0 lets most mappings have keys of their own. From 3.1 each has a closed set.
#include "formats/odcs/versions.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/odcs/vocabulary.hpp"

namespace coremodels::odcs {
namespace {

// Each part is a list of words.
struct Keys {
  std::string_view owners;
  std::string_view allowed;
  std::string_view required{};
};

constexpr std::string_view kKeysOf32 = "context enum semanticType synonyms";
constexpr std::string_view kPlainKeys =
    "businessName classification contractCreatedTs criticalDataElement dataGranularityDescription dataProduct "
    "defaultTimezone description domain encryptedName examples format id limitations logicalType maximum minimum name "
    "partitionKeyPosition partitioned physicalName physicalType primaryKey primaryKeyPosition required "
    "slaDefaultElement status tags tenant transformDescription transformLogic transformSourceObjects unique usage";

constexpr auto kMappings = std::to_array<Keys>({
    {"authoritativeDefinitions", "id description", "url type"},
    {"customProperties", "id description", "property value"},
    {"price", "id priceAmount priceCurrency priceUnit"},
    {"quality",
     "id authoritativeDefinitions businessImpact customProperties description dimension method name schedule scheduler "
     "severity tags type unit"},
    {"relationships", "type from customProperties", "to"},
    {"roles", "id description access firstLevelApprovers secondLevelApprovers customProperties", "role"},
    {"servers", "id description environment roles customProperties", "server type"},
    {"slaProperties", "id valueExt unit element driver description scheduler schedule", "property value"},
    {"support", "id url description tool scope invitationUrl customProperties", "channel"},
    {"team", "id name description members tags customProperties authoritativeDefinitions"},
    {"members",
     "id name description role dateIn dateOut replacedByUsername tags customProperties "
     "authoritativeDefinitions",
     "username"},
});

// What the `type` of a rule or of a server adds.
constexpr auto kTypes = std::to_array<Keys>({
    {"library", "rule arguments", "metric"},
    {"sql", "", "query"},
    {"api", "location"},
    {"athena", "stagingDir schema catalog regionName"},
    {"azure sftp", "location format delimiter"},
    {"bigquery", "project dataset"},
    {"clickhouse denodo hive impala informix mysql synapse zen", "host port database"},
    {"cloudsql db2 postgres postgresql sqlserver vertica", "host port database schema"},
    {"databricks presto", "host catalog schema"},
    {"dremio", "host port schema"},
    {"duckdb", "database schema"},
    {"glue", "account database location format"},
    {"kafka", "host format"},
    {"kinesis", "region format"},
    {"local", "path format"},
    {"oracle", "host port serviceName"},
    {"pubsub", "project"},
    {"redshift", "host database schema region account"},
    {"s3", "location endpointUrl format delimiter"},
    {"snowflake", "host port account database schema warehouse"},
    {"trino", "host port catalog schema"},
});
constexpr Keys kCustomRule{"custom", "", "engine implementation"};
constexpr Keys kCustomServer{"custom",
                             "account catalog database dataset delimiter endpointUrl format host location path port "
                             "project region regionName schema serviceName stagingDir warehouse stream"};

bool has_word(std::string_view words, std::string_view word) {
  const std::vector<std::string> all = split(words, ' ');
  return !word.empty() && std::find(all.begin(), all.end(), word) != all.end();
}

Keys row_for(std::span<const Keys> table, std::string_view owner) {
  const auto* row = find_where(table, [&](const Keys& k) { return has_word(k.owners, owner); });
  return row != nullptr ? *row : Keys{};
}

Keys keys_of_type(std::string_view key, const Value& mapping) {
  const std::string_view type =
      mapping.find("metric") != nullptr ? "library" : std::string_view(mapping["type"].text());
  if (key != "quality" && key != "servers") return {};
  return type != "custom" ? row_for(kTypes, type) : key == "quality" ? kCustomRule : kCustomServer;
}

// 3.0 names a library rule by `rule`, and later versions by a `metric` from a closed list. None if it has no metric.
std::optional<Value> with_metric(Value rule) {
  if (rule.find("metric") != nullptr || rule.find("rule") == nullptr) return rule;
  std::string metric = rule["rule"].text();
  if (metric == "duplicateCount") metric = "duplicateValues";
  if (metric == "validValues" && rule["validValues"].is_array()) {
    metric = "invalidValues";
    Value values = rule["validValues"];
    rule.erase("validValues");
    rule.slot("arguments").slot("validValues") = std::move(values);
    if (count_thresholds(rule) == 0) rule.add("mustBe", 0);
  }
  if (!has_word("nullValues missingValues invalidValues duplicateValues rowCount", metric)) return std::nullopt;
  for (Member& member : rule.edit_members()) {
    if (member.key == "rule") member = {"metric", metric};
  }
  return rule;
}

// These return none where nothing of the value can stand, and else add to `left_out` what they take from it.
std::optional<Value> adapt(std::string_view key, const Value& value, std::vector<std::string>& left_out);

std::optional<Value> adapt_mapping(std::string_view key, const Value& mapping, std::vector<std::string>& left_out) {
  const Keys own = row_for(kMappings, key == "team" && mapping.find("username") != nullptr ? "members" : key);
  const Keys added = keys_of_type(key, mapping);
  const bool measures = added.owners == "library" || added.owners == "sql";
  if (measures && count_thresholds(mapping) != 1) return std::nullopt;
  for (const std::string_view required : {own.required, added.required}) {
    for (const std::string& name : split(required, ' ')) {
      if (!name.empty() && mapping.find(name) == nullptr) return std::nullopt;
    }
  }
  Value result = Value::object();
  for (const Member& member : mapping.members()) {
    const auto has_it = [&](const Keys& k) {
      return has_word(k.allowed, member.key) || has_word(k.required, member.key);
    };
    const bool is_allowed = has_it(own) || has_it(added) || (measures && is_threshold(member));
    if (std::optional<Value> content = is_allowed ? adapt(member.key, member.value, left_out) : std::nullopt) {
      result.add(member.key, std::move(*content));
    } else {
      left_out.push_back(member.key);
    }
  }
  return result;
}

std::optional<Value> adapt(std::string_view key, const Value& value, std::vector<std::string>& left_out) {
  if (row_for(kMappings, key).owners.empty()) return value;
  if (value.is_object()) {
    const std::optional<Value> current = key == "quality" ? with_metric(value) : value;
    return current ? adapt_mapping(key, *current, left_out) : std::nullopt;
  }
  if (!value.is_array()) return std::nullopt;
  Value list = Value::array();
  for (const Value& item : value.items()) {
    if (std::optional<Value> entry = adapt(key, item, left_out)) {
      list.push(std::move(*entry));
    } else {
      left_out.push_back(abbreviate(compact_json(item), 80));
    }
  }
  return list;
}

}  // namespace

std::optional<keyed::Adapted> adapt_to_version(std::string_view key, const Value& value, bool is_3_2) {
  const bool is_bound = key.starts_with("exclusiveM") && !value.is_boolean();
  if (is_bound || has_word(kPlainKeys, key) || (is_3_2 && has_word(kKeysOf32, key))) return keyed::Adapted{value};
  if (row_for(kMappings, key).owners.empty()) return std::nullopt;
  std::vector<std::string> left_out;
  std::optional<Value> adapted = adapt(key, value, left_out);
  return adapted ? std::optional(keyed::Adapted{std::move(*adapted), std::move(left_out)}) : std::nullopt;
}

}  // namespace coremodels::odcs
