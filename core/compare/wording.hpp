#pragma once

#include <string>
#include <vector>

#include "core/compare/side.hpp"

// The text of what a change was from and to. Each is short, whatever the size of the node.
namespace coremodels::comparison {

std::string text_of(const Schema& schema, const Branch& branch);  // "int32", "list of Line"
std::string text_of(const Schema& schema, const Values& values);
std::string text_of(const Schema& schema, const Fact& fact);  // its value, and what its shapes say
std::string text_of(const Schema& schema, const Condition& condition);
std::string listed(const std::vector<std::string>& texts, std::string_view separator = ", ");

}  // namespace coremodels::comparison
