#pragma once

#include <string>
#include <vector>

#include "core/audit/audit.hpp"

namespace coremodels {

// A pull-request comment holds 65,536 characters. Bytes are counted, which are never fewer, and the last lines need
// some.
constexpr std::size_t kRoomInComment = 63'000;

// Both put errors first, and say what they left out for want of room.
std::string to_markdown(const Audit& audit, std::size_t room = kRoomInComment);
std::string to_markdown(const std::vector<Audit>& audits);

// Its message, its detail and its first uses, as plain text.
std::string text_of(const Finding& finding);
std::size_t count_all(const std::vector<Audit>& audits, Severity severity);
// "🟡 **0 errors · 1 warnings · 2 info**"
std::string headline(std::size_t errors, std::size_t warnings, std::size_t infos);

}  // namespace coremodels
