#include "formats/odcs/vocabulary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::odcs {
namespace {

bool has_only(const Value& mapping, std::initializer_list<std::string_view> keys) {
  return std::all_of(mapping.members().begin(), mapping.members().end(),
                     [&](const Member& member) { return is_one_of(member.key, keys); });
}

// From 3.1 a library rule names a metric from a closed list, and a rule that measures has one threshold.
bool is_current_rule(const Value& rule) {
  const auto thresholds = std::count_if(rule.members().begin(), rule.members().end(),
                                        [](const Member& member) { return member.key.starts_with("must"); });
  const bool measures = rule.find("metric") != nullptr || rule["type"].is_text("sql");
  if (!measures && (rule.find("rule") != nullptr || rule["type"].is_text("library"))) return false;
  return thresholds == (measures ? 1 : 0);
}

}  // namespace

Domain domain_of(std::string_view logical_type) {
  if (logical_type == "string") return Domain::Text;
  if (logical_type == "array") return Domain::List;
  if (logical_type == "object") return Domain::Object;
  return is_one_of(logical_type, {"integer", "number"}) ? Domain::Number : Domain::All;
}

bool is_legal(const Option& option, const Value& value) {
  if (value.kind() != option.kind) return false;
  if (option.feature == Feature::MultipleOf) return Number(value.text()) > Number("0");
  return !value.is_number() || describe(option.feature).domain == Domain::Number || value.integer() >= 0;
}

std::string statement(std::string_view subject, const Value& content) {
  return fmt::format("{} {}", subject, compact_json(content));
}

std::string statement_of(const Schema& schema, const Type& owner, const Fact& foreign_key) {
  return statement("link",
                   Value::array({owner.name, schema.types[foreign_key.shapes.front().target].name, foreign_key.value}));
}

bool fits_version(std::string_view key, const Value& value, bool is_3_2) {
  if (is_one_of(key, {"context", "enum", "semanticType", "synonyms"})) return is_3_2;
  if (key.starts_with("exclusive")) return !value.is_boolean();
  if (key == "quality" && value.is_object()) return is_current_rule(value);
  if (key == "team" && value.find("username") != nullptr) {
    return has_only(value, {"id", "username", "name", "description", "role", "dateIn", "dateOut", "replacedByUsername",
                            "tags", "customProperties", "authoritativeDefinitions"});
  }
  if (key == "customProperties") return is_3_2 || has_only(value, {"id", "property", "value", "description"});
  return is_one_of(key, {"authoritativeDefinitions",
                         "businessName",
                         "classification",
                         "contractCreatedTs",
                         "criticalDataElement",
                         "dataGranularityDescription",
                         "dataProduct",
                         "defaultTimezone",
                         "description",
                         "domain",
                         "encryptedName",
                         "examples",
                         "format",
                         "id",
                         "limitations",
                         "logicalType",
                         "maximum",
                         "minimum",
                         "name",
                         "partitionKeyPosition",
                         "partitioned",
                         "physicalName",
                         "physicalType",
                         "price",
                         "primaryKey",
                         "primaryKeyPosition",
                         "relationships",
                         "required",
                         "roles",
                         "servers",
                         "slaDefaultElement",
                         "slaProperties",
                         "status",
                         "support",
                         "tags",
                         "team",
                         "tenant",
                         "transformDescription",
                         "transformLogic",
                         "transformSourceObjects",
                         "unique",
                         "usage"});
}

}  // namespace coremodels::odcs
