#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/text/value.hpp"

namespace coremodels::jsonschema {

struct Violation {
  std::string path;  // `$.lines[2].qty`; a key that is no plain word is written `$["unit price"]`
  std::string message;
  Span where;
  const Value* value = nullptr;   // in the document
  const Value* schema = nullptr;  // the one that it fails, within the validator
  std::string_view keyword{};     // of that; `anyOf` where no alternative fits, and empty for the rarer faults
};

class Rules;

// Checks documents against one JSON Schema, in time that is at most the schema's size times the document's.
class Validator {
 public:
  explicit Validator(Value schema);

  // Empty for a valid document. Throws an InputError where there is no verdict: the document reaches a reference that
  // leaves the schema or a pattern that cannot be run, or it is nested too deep.
  std::vector<Violation> check(const Value& document) const;

 private:
  std::shared_ptr<const Rules> rules_;
};

}  // namespace coremodels::jsonschema
