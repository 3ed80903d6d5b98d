#include "formats/jsonld/sage_rules.hpp"

#include <array>

#include "core/text/number.hpp"
#include "core/text/strings.hpp"

namespace coremodels::jsonld {
namespace {

struct TypeRule {
  std::string_view name;
  Primitive kind;
};

constexpr auto kTypeRules = std::to_array<TypeRule>({
    {"str", Primitive::String},
    {"int", Primitive::Integer},
    {"num", Primitive::Float},
    {"float", Primitive::Float},
    {"date", Primitive::Date},
});

constexpr auto kColumnTypes = std::to_array<TypeRule>({
    {"string", Primitive::String},
    {"integer", Primitive::Integer},
    {"number", Primitive::Float},
    {"boolean", Primitive::Boolean},
});

// As Python's functions of these names match.
std::optional<std::string> anchored(std::string_view function, const std::string& pattern) {
  const std::string whole = pattern.find('|') != std::string::npos ? "(?:" + pattern + ")" : pattern;
  std::string start = whole.starts_with('^') ? whole : "^" + whole;
  if (function == "search") return pattern;
  if (function == "match") return start;
  return function == "fullmatch" ? std::optional(start + "$") : std::nullopt;
}

}  // namespace

bool SageRules::apply(std::string_view rule, Span where) {
  bool is_understood = true;
  for (const std::string& part : split(replace_all(rule, "::", "\n"), '\n')) {
    std::vector<std::string> words = split(trim(part), ' ');
    if (words.size() > 1 && words.back() == "error") words.pop_back();
    is_understood &= !words.empty() && words.back() != "warning" && apply_one(words, where);
  }
  return is_understood;
}

bool SageRules::apply_column_type(std::string_view name) {
  const std::string wanted = lower_case(trim(name));
  for (const TypeRule& type : kColumnTypes) {
    const bool names_list = wanted == std::string(type.name) + "_list";
    if (wanted != type.name && !names_list) continue;
    is_list |= names_list;
    // A date is a string column, and an `int` rule says more than a number column does.
    if (values.is(Primitive::String)) values.scalar = {type.kind};
    return true;
  }
  return false;
}

bool SageRules::apply_one(const std::vector<std::string>& words, Span where) {
  const std::string& name = words.front();
  if (name == "list") return is_list = true;
  if (name == "inRange") return apply_range(words, where);
  if (name == "regex") {
    const auto pattern = words.size() == 3 ? anchored(words[1], words[2]) : std::nullopt;
    if (pattern) values.facts.emplace_back(Feature::Pattern, *pattern, where);
    return pattern.has_value();
  }
  if (name == "url") values.facts.emplace_back(Feature::Format, "uri", where);
  for (const TypeRule& type : kTypeRules) {
    if (type.name != name) continue;
    values.scalar = {type.kind};
    return words.size() == 1;
  }
  return name == "url" && words.size() == 1;
}

bool SageRules::apply_range(const std::vector<std::string>& words, Span where) {
  if (words.size() != 3) return false;
  const std::optional<std::string> least = json_number(words[1]);
  const std::optional<std::string> greatest = json_number(words[2]);
  if (!least || !greatest) return false;
  if (!values.scalar.is_numeric()) values.scalar = {Primitive::Float};
  values.facts.emplace_back(Feature::Minimum, Value::number(*least), where);
  values.facts.emplace_back(Feature::Maximum, Value::number(*greatest), where);
  return true;
}

}  // namespace coremodels::jsonld
