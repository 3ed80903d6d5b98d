#include "formats/odcs/vocabulary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/json.hpp"
#include "core/text/strings.hpp"

namespace coremodels::odcs {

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

bool is_threshold(const Member& member) { return member.key.starts_with("must"); }

std::ptrdiff_t count_thresholds(const Value& rule) { return std::ranges::count_if(rule.members(), is_threshold); }

}  // namespace coremodels::odcs
