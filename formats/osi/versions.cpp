#include "formats/osi/versions.hpp"

#include <fmt/core.h>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"

namespace coremodels::osi {
namespace {

// Version 0.1.1 closes the lists of dialects and vendors, and has no types. Returns whether anything is left.
bool cut_to_untyped_version(std::string_view key, Value& value, std::vector<std::string>& left_out) {
  if (key == "ai_context") return true;
  if (key == "datatype") return false;
  if (key == "custom_extensions" && value.is_object()) {
    return is_one_of(value["vendor_name"].text(),
                     {"COMMON", "SNOWFLAKE", "SALESFORCE", "DBT", "DATABRICKS", "GOODDATA"});
  }
  if (key == "dialects" && value.is_object()) {
    return is_one_of(value["dialect"].text(), {"ANSI_SQL", "SNOWFLAKE", "MDX", "TABLEAU", "DATABRICKS", "MAQL"});
  }
  const auto goes = [&](std::string_view name, Value& part) {
    if (cut_to_untyped_version(name, part, left_out)) return false;
    left_out.push_back(fmt::format("{} {}", name, abbreviate(compact_json(part), 80)));
    return true;
  };
  if (value.is_array()) {
    std::erase_if(value.edit_items(), [&](Value& item) { return goes(key, item); });
    return key != "dialects" || !value.items().empty();
  }
  if (value.is_object()) std::erase_if(value.edit_members(), [&](Member& part) { return goes(part.key, part.value); });
  if (key == "expression" && value.is_object()) return value.find("dialects") != nullptr;
  return key != "metrics" || value.find("expression") != nullptr;
}

}  // namespace

std::optional<keyed::Adapted> adapt_to_version(std::string_view key, const Value& value, bool has_types) {
  keyed::Adapted adapted{value};
  const bool fits = has_types ? !is_one_of(key, {"dialects", "vendors"})
                              : cut_to_untyped_version(key, adapted.value, adapted.left_out);
  return fits ? std::optional(std::move(adapted)) : std::nullopt;
}

}  // namespace coremodels::osi
