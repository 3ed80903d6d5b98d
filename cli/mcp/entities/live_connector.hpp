#pragma once

#include <deque>
#include <mutex>

#include "connectors/live/service.hpp"

namespace coremodels::mcp {

// Where a `list` goes on: at a row of a service's page.
struct ListPosition {
  const live::Endpoint* endpoint;
  Value params;  // those of the first call
  live::Bookmark page{};
  std::size_t row = 0;
};

// A live service, and the cursors that were given out for it. A cursor is only a name for a position, since a URL in
// a caller's hands could hold a credential, or be changed. Threads may share it.
class LiveConnector {
 public:
  LiveConnector(live::Settings settings, http::Trust trust) : service(std::move(settings), std::move(trust)) {}

  std::string cursor_for(ListPosition position);
  // None for text that is no cursor of this kind. One that is forgotten, or is another list's, is an InputError.
  std::optional<ListPosition> position_of(const std::string& cursor, const live::Endpoint& endpoint);

  live::Service service;

 private:
  std::mutex mutex_;
  std::deque<std::pair<std::string, ListPosition>> cursors_;
};

}  // namespace coremodels::mcp
