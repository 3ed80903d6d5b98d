#include "core/net/retry.hpp"

#include <charconv>
#include <random>

namespace coremodels::http {

std::optional<Seconds> asked_wait(const Reply& reply) {
  for (const auto& [name, unit] : {std::pair("retry-after-ms", 0.001), std::pair("retry-after", 1.0)}) {
    const std::string text = reply.header(name);
    double count = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), count).ec == std::errc()) return Seconds(count * unit);
  }
  const std::optional<std::int64_t> date = parse_date(reply.header("retry-after"));
  if (!date) return std::nullopt;
  return Seconds(*date) - std::chrono::system_clock::now().time_since_epoch();
}

Seconds backoff(int retries_so_far) {
  constexpr Seconds kFirstWait{0.5};
  std::random_device entropy;
  return kFirstWait * (1 << retries_so_far) * std::uniform_real_distribution(0.75, 1.0)(entropy);
}

}  // namespace coremodels::http
