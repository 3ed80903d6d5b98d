#include "cli/mcp/entities/live_connector.hpp"

#include <fmt/core.h>

#include <random>

#include "core/text/collections.hpp"

namespace coremodels::mcp {
namespace {

constexpr std::string_view kCursorPrefix = "cm-page-";
constexpr std::size_t kMostCursors = 1000;

}  // namespace

std::string LiveConnector::cursor_for(ListPosition position) {
  std::random_device entropy;
  const std::string cursor = fmt::format("{}{:08x}{:08x}", kCursorPrefix, entropy(), entropy());
  const std::scoped_lock lock(mutex_);
  if (cursors_.size() == kMostCursors) cursors_.pop_front();
  return cursors_.emplace_back(cursor, std::move(position)).first;
}

std::optional<ListPosition> LiveConnector::position_of(const std::string& cursor, const live::Endpoint& endpoint) {
  if (!cursor.starts_with(kCursorPrefix)) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  const auto* found = find_where(cursors_, [&](const auto& one) { return one.first == cursor; });
  if (found == nullptr || found->second.endpoint != &endpoint)
    throw InputError("The cursor is of another list, or this server no longer knows it. List again from the start.");
  return found->second;
}

}  // namespace coremodels::mcp
