#pragma once

#include <set>
#include <string>

#include "core/compare/change.hpp"
#include "formats/common/api/operation.hpp"

namespace coremodels::api {

// The ways to authenticate, sorted: a list of lists of needs, each as text. A scheme counts by what is on the wire, and
// by its name too if that is among `lasting`, the names that both versions use.
Value ways_of(const Security& security, const std::set<std::string>& lasting);
// Whether a caller who had one of the old ways may have none of the new.
bool is_tightened(const Value& before, const Value& after);
std::string text_of_ways(const Value& ways);
// Of the flows that `other` has too.
Value token_urls_of(const Security& security, const Security& other);

}  // namespace coremodels::api
