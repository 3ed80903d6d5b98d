#pragma once

#include <string_view>

#include "core/audit/finding.hpp"
#include "core/compare/change.hpp"

namespace coremodels::api {

struct Weight {
  Severity severity = Severity::Info;
  std::string_view code{};  // where it is not that of the change's kind
};

// What a change weighs for the data that goes in one direction. `endpoint` is the old operation that it is a change to,
// if it is to no type.
Weight weigh(const Change& change, Effect direction, const Type* endpoint);
// These put a change, and then its finding, in the words of an API.
void restate(Change& change);
void reword(const Change& change, Finding& finding);

}  // namespace coremodels::api
