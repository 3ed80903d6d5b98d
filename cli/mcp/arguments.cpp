#include "cli/mcp/arguments.hpp"

#include <fmt/core.h>

#include "core/text/error.hpp"
#include "core/text/json.hpp"
#include "core/text/strings.hpp"
#include "formats/jsonschema/validate.hpp"

namespace coremodels::mcp {
namespace {

void normalise(const Value& schema, Value& value, const std::string& path) {
  if (value.is_string() && is_one_of(schema["type"].text(), {"object", "array"})) {
    try {
      value = parse_stored_json(std::string(value.text()));
    } catch (const InputError&) {
      throw InputError(fmt::format("Invalid arguments. {}: Expected an {}, but found text that is no JSON.", path,
                                   schema["type"].text()));
    }
  }
  if (!value.is_object()) return;
  for (const Member& property : schema["properties"].members()) {
    Value* given = value.find(property.key);
    if (given == nullptr) continue;
    normalise(property.value, *given, path + "." + property.key);
    if (given->is_null()) value.erase(property.key);
  }
}

}  // namespace

Value checked_arguments(const Value& schema, Value arguments) {
  constexpr std::size_t kMostListed = 10;
  if (arguments.is_null()) arguments = Value::object();
  normalise(schema, arguments, "$");
  std::vector<std::string> faults;
  for (const jsonschema::Violation& violation : jsonschema::Validator(schema).check(arguments)) {
    if (faults.size() < kMostListed) faults.push_back(violation.path + ": " + violation.message);
  }
  if (!faults.empty()) throw InputError("Invalid arguments. " + join(faults, " "));
  return arguments;
}

}  // namespace coremodels::mcp
