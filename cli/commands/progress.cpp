#include "cli/commands/progress.hpp"

#include <fmt/core.h>

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <utility>

namespace coremodels {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr auto kPatience = 1s;
constexpr auto kFrameTime = 100ms;
constexpr std::size_t kWidth = 24;

struct Line {
  std::mutex mutex;
  std::size_t done = 0;
  std::size_t total = 0;
  bool is_shown = false;
  Clock::time_point quiet_since = Clock::now();

  void wipe() {
    if (std::exchange(is_shown, false)) std::fputs("\r\x1b[K", stderr);
  }
};

Line& the_line() {
  static Line line;
  return line;
}

std::string bar_of(const Line& line, std::size_t frame) {
  if (line.total > 0)
    return fmt::format("[{:{}}] {}/{}", std::string(kWidth * line.done / line.total, '='), kWidth, line.done,
                       line.total);
  const std::string_view runner = "<=>";
  return fmt::format("[{:{}}]", std::string(frame % (kWidth - runner.size() + 1), ' ').append(runner), kWidth);
}

void paint_until(const std::stop_token& stop, const std::string& label) {
  const Clock::time_point started = Clock::now();
  Line& line = the_line();
  std::condition_variable_any alarm;
  std::unique_lock lock(line.mutex);
  for (std::size_t frame = 0; !alarm.wait_for(lock, stop, kFrameTime, [&] { return stop.stop_requested(); }); ++frame) {
    if (Clock::now() - line.quiet_since < kPatience) continue;
    std::fputs(fmt::format("\r{} {} {} s\x1b[K", label, bar_of(line, frame), (Clock::now() - started) / 1s).c_str(),
               stderr);
    line.is_shown = true;
  }
  line.wipe();
}

}  // namespace

ProgressBar::ProgressBar(std::string label) : painter_(paint_until, std::move(label)) {}

void ProgressBar::advance(std::size_t total) {
  Line& line = the_line();
  const std::scoped_lock lock(line.mutex);
  line.total = total;
  ++line.done;
}

std::unique_lock<std::mutex> ProgressBar::make_room() {
  Line& line = the_line();
  std::unique_lock lock(line.mutex);
  line.wipe();
  line.quiet_since = Clock::now();
  return lock;
}

}  // namespace coremodels
