#include "formats/jsonschema/validation/assertions.hpp"

#include <fmt/core.h>

#include <array>
#include <unordered_map>
#include <unordered_set>

#include "core/model/literals.hpp"
#include "core/model/regex_matcher.hpp"
#include "core/text/json.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"
#include "core/text/unicode.hpp"
#include "formats/jsonschema/vocabulary.hpp"

namespace coremodels::jsonschema {
namespace {

using Kind = Value::Kind;

Assertion of_type(const Value& type) {
  return [names = type.is_array() ? type.texts() : std::vector{type.text()}](const Value& value, Faults& faults) {
    constexpr std::array<std::string_view, 6> kNames{"null", "boolean", "number", "string", "array", "object"};
    for (const std::string& name : names) {
      if (name == kNames.at(static_cast<std::size_t>(value.kind()))) return;
      if (name == "integer" && value.is_number() && Number(value.text()).is_integer()) return;
    }
    faults.push_back(fmt::format("Expected {}, but found {}.", join(names, " or "), shown(value)));
  };
}

Assertion one_of_values(const std::vector<Value>& values) {
  constexpr std::size_t kMostListed = 10;
  std::unordered_set<std::string> allowed;
  std::vector<std::string> listed;
  for (const Value& value : values) {
    allowed.insert(canonical_json(value));
    if (listed.size() < kMostListed) listed.push_back(abbreviate(compact_json(value), 60));
  }
  std::string expected = values.empty() ? "no value" : (values.size() > 1 ? "one of " : "") + join(listed, ", ");
  if (values.size() > kMostListed) expected += fmt::format(" and {} more", values.size() - kMostListed);
  return [allowed = std::move(allowed), expected](const Value& value, Faults& faults) {
    if (allowed.contains(canonical_json(value))) return;
    faults.push_back(fmt::format("Expected {}, but found {}.", expected, shown(value)));
  };
}

Assertion within_bound(const Value& bound, bool is_lower, bool is_exclusive) {
  if (!bound.is_number()) return {};
  return [&bound, is_lower, is_exclusive, limit = Number(bound.text())](const Value& value, Faults& faults) {
    if (!value.is_number()) return;
    const Number number(value.text());
    if (number == limit ? !is_exclusive : (number > limit) == is_lower) return;
    const char* relation = is_exclusive ? (is_lower ? "more than" : "less than") : (is_lower ? "at least" : "at most");
    faults.push_back(fmt::format("Expected {} {}, but found {}.", relation, shown(bound), shown(value)));
  };
}

Assertion multiple_of(const Value& step) {
  if (!step.is_number()) return {};
  return [&step, divisor = Number(step.text())](const Value& value, Faults& faults) {
    if (!value.is_number() || is_multiple(Number(value.text()), divisor)) return;
    faults.push_back(fmt::format("Expected a multiple of {}, but found {}.", shown(step), shown(value)));
  };
}

Assertion within_size(const Member& keyword, Kind kind, std::string_view one, std::string_view many) {
  if (!keyword.value.is_number()) return {};
  const std::int64_t limit = keyword.value.integer().value_or(INT64_MAX);
  return [=, is_lower = keyword.key.starts_with("min")](const Value& value, Faults& faults) {
    if (value.kind() != kind) return;
    const auto size =
        static_cast<std::int64_t>(count_characters(value.text()) + value.items().size() + value.members().size());
    if (is_lower ? size >= limit : size <= limit) return;
    faults.push_back(fmt::format("Expected at {} {} {}, but found {}.", is_lower ? "least" : "most", limit,
                                 limit == 1 ? one : many, size));
  };
}

Assertion matching(const std::string& text) {
  return [&text, pattern = regex::Matcher(text)](const Value& value, Faults& faults) {
    if (!value.is_string() || pattern.is_found_in(value.text(), value.where)) return;
    faults.push_back(fmt::format("Expected a match of '{}', but found {}.", abbreviate(text, 120), shown(value)));
  };
}

Assertion of_format(const std::string& format) {
  if (const std::optional<Scalar> sized = scalar_for("integer", format); sized && sized->bits > 0) {
    return [&format, range = range_of(*sized)](const Value& value, Faults& faults) {
      // ProtoJSON quotes an integer of 64 bits.
      const std::string& text = value.text();
      const bool is_quoted = value.is_string() && format.ends_with("64") && !text.empty() && is_digit(text.back()) &&
                             std::all_of(text.begin() + (text[0] == '-' ? 1 : 0), text.end(), is_digit);
      if (!value.is_number() && !is_quoted) return;
      if (const Number number(text); number.is_integer() && range.contains(number)) return;
      faults.push_back(fmt::format("Expected a whole number that fits {}, but found {}.", format, shown(value)));
    };
  }
  const std::optional<Scalar> scalar = scalar_for("string", format);
  if (!scalar || example_of(*scalar).empty()) return {};
  return [&format, scalar = *scalar](const Value& value, Faults& faults) {
    if (!value.is_string() || spells(value.text(), scalar)) return;
    faults.push_back(fmt::format("Expected a {} such as {}, but found {}.", format, example_of(scalar), shown(value)));
  };
}

void check_unique(const Value& list, Faults& faults) {
  std::unordered_map<std::string, std::size_t> first;
  for (std::size_t at = 0; at < list.items().size(); ++at) {
    const auto [entry, is_new] = first.try_emplace(canonical_json(list.items()[at]), at);
    if (!is_new) return faults.push_back(fmt::format("Items {} and {} are equal, but must differ.", entry->second, at));
  }
}

std::unordered_set<std::string_view> keys_of(const Value& object) {
  std::unordered_set<std::string_view> keys;
  for (const Member& member : object.members()) keys.insert(member.key);
  return keys;
}

Assertion requiring(const Value& names) {
  return [&names](const Value& value, Faults& faults) {
    if (!value.is_object()) return;
    const auto keys = keys_of(value);
    for (const Value& name : names.items()) {
      if (!keys.contains(name.text())) faults.push_back(fmt::format("The required field {} is missing.", shown(name)));
    }
  };
}

Assertion requiring_together(const Value& names_by_name) {
  return [&names_by_name](const Value& value, Faults& faults) {
    const auto keys = keys_of(value);
    for (const Member& entry : names_by_name.members()) {
      if (!keys.contains(entry.key)) continue;
      for (const Value& name : entry.value.items()) {
        if (keys.contains(name.text())) continue;
        faults.push_back(fmt::format("The field {} is missing, and {} requires it.", shown(name), shown(entry.key)));
      }
    }
  };
}

}  // namespace

Assertion assertion_for(const Member& keyword, const Value& schema) {
  const std::string& name = keyword.key;
  const Value& value = keyword.value;
  if (name == "type") return of_type(value);
  if (name == "enum") return one_of_values(value.items());
  if (name == "const") return one_of_values({value});
  if (name == "minimum") return within_bound(value, true, schema["exclusiveMinimum"].is_true());
  if (name == "maximum") return within_bound(value, false, schema["exclusiveMaximum"].is_true());
  if (name == "exclusiveMinimum") return within_bound(value, true, true);
  if (name == "exclusiveMaximum") return within_bound(value, false, true);
  if (name == "multipleOf") return multiple_of(value);
  if (is_one_of(name, {"minLength", "maxLength"})) return within_size(keyword, Kind::String, "character", "characters");
  if (is_one_of(name, {"minItems", "maxItems"})) return within_size(keyword, Kind::Array, "item", "items");
  if (is_one_of(name, {"minProperties", "maxProperties"})) return within_size(keyword, Kind::Object, "field", "fields");
  if (name == "pattern") return matching(value.text());
  if (name == "format") return of_format(value.text());
  if (name == "uniqueItems" && value.is_true()) return check_unique;
  if (name == "required") return requiring(value);
  if (is_one_of(name, {"dependentRequired", "dependencies"})) return requiring_together(value);
  return {};
}

std::string shown(const Value& value) {
  if (value.is_array() || value.is_object()) return std::string(describe(value.kind()));
  return value.is_string() ? compact_json(abbreviate(value.text(), 60)) : abbreviate(compact_json(value), 60);
}

}  // namespace coremodels::jsonschema
