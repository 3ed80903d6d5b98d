#include "core/net/address.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "core/text/strings.hpp"

namespace coremodels::http {
namespace {

using Bytes = std::span<const std::uint8_t>;

struct Range {
  bool holds(Bytes address) const {
    std::array<std::uint8_t, 16> first{};
    inet_pton(address.size() == 4 ? AF_INET : AF_INET6, start, first.data());
    for (unsigned bit = 0; bit < bits; ++bit) {
      if (((address[bit / 8] ^ first.at(bit / 8)) & (0x80U >> bit % 8)) != 0) return false;
    }
    return true;
  }

  const char* start;
  unsigned bits;
};

// From IANA's registries of special-purpose addresses.
constexpr auto kSpecialV4 = std::to_array<Range>({
    {"0.0.0.0", 8},        // unspecified
    {"10.0.0.0", 8},       // private
    {"100.64.0.0", 10},    // shared
    {"127.0.0.0", 8},      // loopback
    {"169.254.0.0", 16},   // link-local
    {"172.16.0.0", 12},    // private
    {"192.0.0.0", 24},     // protocol assignments
    {"192.0.2.0", 24},     // documentation
    {"192.168.0.0", 16},   // private
    {"198.18.0.0", 15},    // benchmarking
    {"198.51.100.0", 24},  // documentation
    {"203.0.113.0", 24},   // documentation
    {"224.0.0.0", 3},      // multicast, reserved and broadcast
});
constexpr Range kGlobalV6{"2000::", 3};
constexpr auto kSpecialV6 = std::to_array<Range>({
    {"2001::", 23},      // protocol assignments, Teredo among them
    {"2001:db8::", 32},  // documentation
    {"3fff::", 20},      // documentation
});
// An IPv4 address follows each of these, and decides.
constexpr auto kCarriersOfV4 = std::to_array<Range>({
    {"::ffff:0:0", 96},  // mapped
    {"64:ff9b::", 96},   // NAT64
    {"2002::", 16},      // 6to4
});

bool is_in_none(std::span<const Range> ranges, Bytes address) {
  return std::ranges::none_of(ranges, [&](const Range& range) { return range.holds(address); });
}

}  // namespace

bool is_public_address(const std::string& address) {
  std::array<std::uint8_t, 16> bytes{};
  if (inet_pton(AF_INET, address.c_str(), bytes.data()) == 1) return is_in_none(kSpecialV4, Bytes(bytes).first(4));
  if (inet_pton(AF_INET6, address.c_str(), bytes.data()) != 1) return false;
  for (const Range& carrier : kCarriersOfV4) {
    if (carrier.holds(bytes)) return is_in_none(kSpecialV4, Bytes(bytes).subspan(carrier.bits / 8, 4));
  }
  return kGlobalV6.holds(bytes) && is_in_none(kSpecialV6, bytes);
}

bool is_loopback(const std::string& host) {
  std::array<std::uint8_t, 4> bytes{};
  if (inet_pton(AF_INET, host.c_str(), bytes.data()) == 1) return Range{"127.0.0.0", 8}.holds(bytes);
  return is_one_of(lower_case(host), {"localhost", "::1", "[::1]"});
}

}  // namespace coremodels::http
