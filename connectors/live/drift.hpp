#pragma once

#include <optional>
#include <string>
#include <vector>

#include "connectors/live/definition.hpp"
#include "core/audit/finding.hpp"
#include "formats/jsonschema/validate.hpp"

namespace coremodels::live {

// One way in which replies depart from the description.
struct Difference {
  Severity severity;
  std::string_view code;
  std::string field;    // within a record; one of the envelope starts with `$`
  std::string message;  // of the first value that shows it
  std::size_t count = 1;
};

// Holds the replies of one operation against their schema.
class Drift {
 public:
  Drift(const Definition& definition, const Endpoint& endpoint);

  // `records` point into the reply.
  void check(const Value& reply, const std::vector<const Value*>& records);
  std::vector<Difference> differences() const;  // the gravest first

 private:
  class Walk;
  void note(const Difference& difference);
  void check_envelope(const Value& reply);

  const Definition& definition_;
  const Endpoint& endpoint_;
  std::optional<jsonschema::Validator> validator_;
  std::map<std::tuple<Severity, std::string, std::string_view>, Difference> found_;
};

}  // namespace coremodels::live
