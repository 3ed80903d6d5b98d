#include "core/net/address.hpp"

#include <doctest/doctest.h>

namespace coremodels::http {
namespace {

// Nothing here is connected to: the function only reads the text.
TEST_CASE("the first and last address of each closed IPv4 range are refused, in any form") {
  for (const std::string address :
       {"0.0.0.0",         "0.255.255.255",  "10.0.0.0",        "10.255.255.255", "100.64.0.0",
        "100.127.255.255", "127.0.0.0",      "127.255.255.255", "169.254.0.0",    "169.254.255.255",
        "172.16.0.0",      "172.31.255.255", "192.0.0.0",       "192.0.0.255",    "192.168.0.0",
        "192.168.255.255", "198.18.0.0",     "198.19.255.255",  "224.0.0.0",      "255.255.255.255"}) {
    CAPTURE(address);
    CHECK_FALSE(is_public_address(address));
    CHECK_FALSE(is_public_address("::ffff:" + address));
    CHECK_FALSE(is_public_address("64:ff9b::" + address));
  }
}

TEST_CASE("their neighbours are public") {
  for (const std::string address : {"1.0.0.0", "9.255.255.255", "11.0.0.0", "100.63.255.255", "100.128.0.0",
                                    "126.255.255.255", "128.0.0.0", "169.253.255.255", "169.255.0.0", "172.15.255.255",
                                    "172.32.0.0", "192.167.255.255", "192.169.0.0", "223.255.255.255"}) {
    CAPTURE(address);
    CHECK(is_public_address(address));
    CHECK(is_public_address("::ffff:" + address));
    CHECK(is_public_address("64:ff9b::" + address));
  }
}

TEST_CASE("of IPv6 only global unicast is public") {
  for (const std::string address :
       {"::", "::1", "::127.0.0.1", "::ffff:7f00:1", "fc00::", "fdff::1", "fe80::1", "fe80::1%eth0", "fec0::1",
        "ff02::1", "64:ff9b:1::1", "2001::1", "2001:db8::1", "2002:a00:1::", "4000::"}) {
    CAPTURE(address);
    CHECK_FALSE(is_public_address(address));
  }
  for (const std::string address : {"2001:200::1", "2002:b00:1::", "2600::1", "2A00::1"}) {
    CAPTURE(address);
    CHECK(is_public_address(address));
  }
}

TEST_CASE("what is no address is not public") {
  for (const std::string text : {"", "localhost", "11.1", "0x0b000001", "11.0.0.1 "})
    CHECK_FALSE(is_public_address(text));
}

}  // namespace
}  // namespace coremodels::http
