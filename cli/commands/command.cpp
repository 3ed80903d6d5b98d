#include "cli/commands/command.hpp"

#include "core/text/strings.hpp"

namespace coremodels {

Option flag(std::string names, std::string help) {
  return {std::move(names), "", std::move(help), Option::Takes::Nothing};
}

Option choice(std::string names, std::vector<std::string> choices, std::string help) {
  std::string value = join(choices, "|");
  return {.names = std::move(names), .value = std::move(value), .help = std::move(help), .choices = std::move(choices)};
}

Option repeatable(std::string names, std::string value, std::string help) {
  return {std::move(names), std::move(value), std::move(help), Option::Takes::OneEachTime};
}

Option required(std::string names, std::string value, std::string help, Option::Takes takes) {
  return {std::move(names), std::move(value), std::move(help), takes, true};
}

std::optional<std::string> Arguments::find(std::string_view name) const {
  const auto found = given_.find(name);
  return found != given_.end() && !found->second.empty() ? std::optional(found->second.back()) : std::nullopt;
}

std::vector<std::string> Arguments::list(std::string_view name) const {
  const auto found = given_.find(name);
  return found != given_.end() ? found->second : std::vector<std::string>();
}

void Arguments::add(const std::string& name, const std::vector<std::string>& values) {
  std::vector<std::string>& all = given_[name];
  all.insert(all.end(), values.begin(), values.end());
}

}  // namespace coremodels
