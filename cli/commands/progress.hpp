#pragma once

#include <cstddef>
#include <mutex>
#include <string>
#include <thread>

namespace coremodels {

// A line on standard error that shows a command to be alive, from its first second on. There is one at most.
class ProgressBar {
 public:
  explicit ProgressBar(std::string label);

  // Both may be called from any thread, and with no bar.
  // One more of `total` steps is done. Until it is told of steps, the bar only sweeps.
  static void advance(std::size_t total);
  // Wipes the line, and keeps the bar away for a second, and for as long as the lock is held.
  [[nodiscard]] static std::unique_lock<std::mutex> make_room();

 private:
  std::jthread painter_;
};

}  // namespace coremodels
