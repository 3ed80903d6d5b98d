#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "core/text/value.hpp"

namespace coremodels::live {

// Too short to be told from other text.
constexpr std::size_t kShortestSecret = 4;

// What must not leave the process, in each spelling that a service may repeat it in. Threads may share it.
class Secrets {
 public:
  void add(const std::string& secret);

  std::string hidden_in(std::string text) const;
  void hide(Value& value) const;  // in keys too
  bool occur_in(std::string_view bytes) const;

 private:
  std::vector<std::string> spellings() const;

  mutable std::mutex mutex_;
  std::vector<std::string> spellings_;  // the longest first
};

}  // namespace coremodels::live
