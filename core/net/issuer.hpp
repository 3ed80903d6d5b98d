#pragma once

#include <chrono>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/text/value.hpp"

namespace coremodels::oauth {

// It says why, with nothing of the token in it.
struct InvalidToken : std::runtime_error {
  using std::runtime_error::runtime_error;
};
struct IssuerUnavailable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Grant {
  std::string subject;
  std::vector<std::string> scopes;
};

// The authorization server whose tokens are trusted. It is first asked when a token comes. Threads may share it.
class Issuer {
 public:
  Issuer(std::string url, std::string ca_file);

  const std::string& url() const { return url_; }
  // For a JWT that it signed for one of `audiences`, and that holds now.
  Grant check(const std::string& token, const std::vector<std::string>& audiences);

 private:
  using Clock = std::chrono::steady_clock;
  struct Keys {
    std::vector<Value> all;
    Clock::time_point fetched_at;
  };

  std::shared_ptr<const Keys> keys_for(const std::string& key_id);
  std::shared_ptr<const Keys> known_keys();
  std::vector<Value> fetch_keys() const;

  std::string url_;
  std::string ca_file_;
  std::mutex keys_mutex_;
  std::shared_ptr<const Keys> keys_;
  std::mutex fetch_mutex_;  // guards the two below, and is held during a fetch
  Clock::time_point next_fetch_;
  std::string failure_;
};

}  // namespace coremodels::oauth
