#pragma once

#include <string>

#include "formats/common/api/operation.hpp"

// What OpenAPI and AsyncAPI documents have in common.
namespace coremodels::api {

// The name, description and version, and a note for each key of the document, `info` and `components` that is not in
// `read`.
void read_heading(const Value& document, std::initializer_list<std::string_view> read, Schema& schema);
constexpr std::string_view kComponents = "components/";  // how the key of such a note starts

// `definition` is null for a scheme that the document does not define.
Credential credential_of(std::string scheme, const Value* definition, const Value& scopes);

// Refuses a part that is of another kind of value, unless it is null or empty.
void require(const Value& part, Value::Kind kind, std::string_view what);

}  // namespace coremodels::api
