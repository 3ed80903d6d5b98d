#pragma once

#include <memory>
#include <mutex>

#include "connectors/live/credentials.hpp"
#include "connectors/live/drift.hpp"

namespace coremodels::live {

// Where a listing goes on: at a link, or with a value for the connector's paging parameter. With neither, at its start.
struct Bookmark {
  bool is_start() const { return url.empty() && value.is_null(); }

  std::string url{};
  Value value{};
};

struct Page {
  std::vector<Value> records;
  Value meta;            // what the description extracts
  Bookmark next;         // the start, if there is no next page to be had
  std::string obstacle;  // then why there may be one all the same; empty where the listing is whole
};

struct File {
  std::string bytes;
  std::string media_type;
};

// One connector at work. It reads its description at the first use, so that a server starts at once. No secret is in
// what it returns or throws. Threads may share it.
class Service {
 public:
  Service(Settings settings, http::Trust trust) : settings_(std::move(settings)), trust_(std::move(trust)) {}

  const Settings& settings() const { return settings_; }
  const Definition& definition();
  // Refuses what would fail each call: the description, the credentials or the base URL.
  void check_settings();
  Deadline deadline() const { return std::chrono::steady_clock::now() + settings_.time_limit; }

  // Those that a caller may give. One is required only if nothing else fills it.
  std::vector<Parameter> parameters_of(const Endpoint& endpoint);
  // `params` fit those.
  Page read_page(const Endpoint& endpoint, const Value& params, const Bookmark& at, Drift& drift, Deadline deadline);
  Value read_record(const Endpoint& endpoint, const Value& params, Drift& drift);
  File read_file(const Endpoint& endpoint, const Value& params);

 private:
  struct Answer {
    http::Reply reply;
    std::string url;  // after redirects, with no credential of ours
  };

  Credentials& credentials();
  std::string base_url(const Endpoint* endpoint);
  bool is_own_origin(const std::string& url);
  Value completed(const Endpoint& endpoint, const Value& params) const;
  Answer call(Request request, Transfer transfer, bool may_leave);
  Value json_of(const Endpoint& endpoint, const http::Reply& reply);
  void find_next(const Endpoint& endpoint, const Answer& answer, const Value& body, Page& page);

  Settings settings_;
  http::Trust trust_;
  Secrets secrets_;
  std::recursive_mutex mutex_;  // guards the making of the two below
  std::unique_ptr<Definition> definition_;
  std::unique_ptr<Credentials> credentials_;
};

}  // namespace coremodels::live
