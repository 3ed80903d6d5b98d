#pragma once

#include <string>
#include <vector>

#include "formats/common/api/operation.hpp"
#include "formats/jsonschema/embedded.hpp"

namespace coremodels::openapi {

// Reads parameters, bodies and responses, in the terms of OpenAPI 3 whichever version spells them. Each `name` is for
// the types that the part defines.
class PartReader {
 public:
  PartReader(jsonschema::EmbeddedSchemas& schemas, bool is_version_2)
      : schemas_(schemas), is_version_2_(is_version_2) {}

  // `consumes` and `produces` are version 2's.
  void read_request(const std::vector<const Value*>& parameters, const Value& body, const Value& consumes,
                    const std::string& name, api::Operation& operation);
  api::Response read_response(const Value& node, const Value& produces, const std::string& name);

 private:
  api::Parameter read_parameter(const Value& node, std::string own_name, std::string place, const std::string& name);
  std::vector<api::Content> read_contents(const Value& content, const std::string& name);
  void read_form(const std::vector<const Value*>& fields, const Value& consumes, const std::string& name,
                 api::Operation& operation);

  jsonschema::EmbeddedSchemas& schemas_;
  bool is_version_2_;
};

std::string usual_style(const std::string& place);

}  // namespace coremodels::openapi
