#include "core/transform/plan/document.hpp"

#include <fmt/core.h>

#include "core/text/collections.hpp"
#include "core/text/error.hpp"
#include "core/text/strings.hpp"
#include "core/text/suggestions.hpp"

namespace coremodels {

void refuse(Span where, std::string_view path, std::string_view why) {
  throw InputError(where, fmt::format("{}: {}", path, why));
}

void Part::expect(Value::Kind kind) const {
  if (value_.is_null() || value_.kind() == kind) return;
  refuse(fmt::format("Expected {}, but found {}.", describe(kind), describe(value_.kind())));
}

void Part::allow_keys(const std::vector<std::string>& keys) const {
  if (!value_.is_object()) refuse(fmt::format("Expected an object, but found {}.", describe(value_.kind())));
  for (const Member& member : value_.members()) {
    if (std::find(keys.begin(), keys.end(), member.key) != keys.end()) continue;
    coremodels::refuse(
        member.where, path_ + "." + member.key,
        fmt::format("Unknown key '{}'. Use: {}.{}", member.key, join(keys, ", "), did_you_mean(member.key, keys)));
  }
}

Part Part::optional(std::string_view key) const { return {value_[key], fmt::format("{}.{}", path_, key)}; }

Part Part::required(std::string_view key) const {
  if (value_[key].is_null()) refuse(fmt::format("The key '{}' is missing.", key));
  return optional(key);
}

bool Part::flag() const {
  expect(Value::Kind::Boolean);
  return value_.is_true();
}

const std::string& Part::text() const {
  expect(Value::Kind::String);
  return value_.text();
}

std::vector<Part> Part::items() const {
  expect(Value::Kind::Array);
  std::size_t at = 0;
  return collect(value_.items(), [&](const Value& item) { return Part(item, fmt::format("{}[{}]", path_, at++)); });
}

std::vector<std::string> Part::texts() const {
  if (value_.is_string()) return {text()};
  return collect<std::string>(items(), [](const Part& item) { return item.text(); });
}

std::size_t Part::choice(const std::vector<std::string>& choices) const {
  for (std::size_t at = 0; at < choices.size(); ++at) {
    if (value_.is_null() || lower_case(choices[at]) == lower_case(text())) return at;
  }
  refuse(fmt::format("'{}' is not one of {}.{}", text(), join(choices, " | "), did_you_mean(text(), choices)));
}

}  // namespace coremodels
