#pragma once

#include <string>
#include <vector>

#include "core/text/value.hpp"

// A client pays for each byte of these in each conversation, so what most tools share is explained once, in the
// instructions.
//
// The parts of the tools' JSON Schemas. None makes what clients refuse: a list of types, a bare `true` or `{}`.
namespace coremodels::mcp::schema {

Value text(std::string_view description = {});
Value one_of(const std::vector<std::string>& choices, std::string_view description = {});
Value boolean(std::string_view description = {});
Value count();
Value integer(std::int64_t least, std::int64_t most, std::string_view description = {});
Value list(Value item, std::string_view description = {});
Value map(Value member, std::string_view description = {});
Value any_object(std::string_view description = {});
Value any_of(std::vector<Value> alternatives, std::string_view description = {});
// Open, and with nothing required.
Value object(std::vector<Member> properties, std::string_view description = {});
Value closed(std::vector<Member> properties, const std::vector<std::string>& required = {},
             std::string_view description = {});

// What several tools share.
Value texts(std::string_view description = {});
Member project_id();
std::vector<Member> scope_arguments();
std::vector<Member> node();
std::vector<Member> finding();

}  // namespace coremodels::mcp::schema
