#pragma once

#include <mutex>

#include "connectors/live/transport.hpp"

namespace coremodels::live {

// How a connector proves who it is: the credentials of its file, put where the description's scheme wants them.
// Threads may share it.
class Credentials {
 public:
  // Refuses credentials that fit no scheme. All of the arguments outlive it.
  Credentials(const Settings& settings, const Definition& definition, const http::Trust& trust, Secrets& secrets);

  // Returns the access token that it used, if any. `base_url` is what a relative token URL starts from.
  std::string sign(Request& request, const std::string& base_url, Deadline deadline);
  // After a 401: whether another token can be had.
  bool forget(const std::string& access_token);
  // Whether it sets this parameter, which no caller then may.
  bool sets(const Parameter& parameter) const;

 private:
  struct Key {
    std::string place;
    std::string name;
    std::string value;
  };

  void choose_scheme();
  void add_key(const Value& scheme, const std::string& value);
  void add_basic();
  std::string given(const std::string& name) const;
  bool can_ask_for_token() const { return !given("client_secret").empty() || !given("refresh_token").empty(); }
  std::string token_url(const std::string& base_url) const;
  Request token_request(const std::string& url, bool is_basic) const;
  void ask_for_token(const std::string& base_url, Deadline deadline);

  const Settings& settings_;
  const Definition& definition_;
  const http::Trust& trust_;
  Secrets& secrets_;
  Value scheme_;
  std::vector<Key> keys_;
  std::mutex mutex_;  // guards the three below
  Texts values_;
  std::string access_token_;
  Deadline token_end_ = Deadline::max();
};

}  // namespace coremodels::live
