#include "cli/operations/report.hpp"

namespace coremodels {

Value failure_of(const std::vector<InputError>& errors) {
  Value listed;
  for (const InputError& error : errors) {
    const Position& at = error.position;
    listed.push(Value::object({{"message", error.what()},
                               {"file", at.file.empty() ? Value() : at.file},
                               {"line", at.line > 0 ? at.line : Value()},
                               {"column", at.line > 0 ? at.column : Value()}}));
  }
  return Value::object({{"success", false}, {"errors", std::move(listed)}});
}

}  // namespace coremodels
