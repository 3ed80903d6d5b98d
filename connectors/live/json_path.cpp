#include "connectors/live/json_path.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/text/error.hpp"
#include "core/text/number.hpp"
#include "core/text/strings.hpp"

namespace coremodels::live {

JsonPath::JsonPath(std::string_view text) {
  const auto refuse = [whole = text] {
    throw InputError(fmt::format("The path '{}' is not understood. Use keys, [0] and [*], as in $.a[*].b.", whole));
  };
  if (text == "$" || text.starts_with("$.") || text.starts_with("$[")) text.remove_prefix(1);
  while (!text.empty()) {
    if (text.starts_with("['") || text.starts_with("[\"")) {
      const std::size_t end = text.find(std::string{text[1], ']'}, 2);
      if (end == std::string_view::npos) refuse();
      steps_.push_back({std::string(text.substr(2, end - 2)), false});
      text.remove_prefix(end + 2);
    } else if (text.starts_with('[')) {
      const std::size_t end = text.find(']');
      const std::string_view index = text.substr(1, end - 1);
      if (end == std::string_view::npos || (index != "*" && !parse_integer(index))) refuse();
      steps_.push_back({std::string(index), index == "*"});
      text.remove_prefix(end + 1);
    } else {
      if (text.starts_with('.')) text.remove_prefix(1);
      const std::string_view key = text.substr(0, text.find_first_of(".["));
      if (key.empty()) refuse();
      steps_.push_back({std::string(key), key == "*"});
      text.remove_prefix(key.size());
    }
  }
}

std::vector<const Value*> JsonPath::select(const Value& root) const {
  std::vector<const Value*> found{&root};
  for (const Step& step : steps_) {
    for (const Value* value : std::exchange(found, {})) {
      const std::vector<Value>& items = value->items();
      if (step.is_wildcard) {
        for (const Value& item : items) found.push_back(&item);
        for (const Member& member : value->members()) found.push_back(&member.value);
      } else if (const Value* member = value->find(step.key)) {
        found.push_back(member);
      } else if (const std::optional<std::int64_t> index = parse_integer(step.key)) {
        const auto at = static_cast<std::size_t>(*index < 0 ? *index + std::ssize(items) : *index);
        if (at < items.size()) found.push_back(&items[at]);
      }
    }
  }
  return found;
}

const Value& JsonPath::first(const Value& root) const {
  static const Value absent;
  const std::vector<const Value*> found = select(root);
  return found.empty() ? absent : *found.front();
}

jsonschema::Outline JsonPath::follow(jsonschema::Outline outline) const {
  for (const Step& step : steps_) {
    outline = outline.is_list() ? outline.item() : step.is_wildcard ? outline.every_member() : outline.member(step.key);
  }
  return outline;
}

std::string path_of_member(const std::string& key) {
  return !key.empty() && std::ranges::all_of(key, is_word_character) ? "$." + key : "$['" + key + "']";
}

}  // namespace coremodels::live
