#pragma once

#include <optional>
#include <string>

namespace tfreach::text {

__extension__ using Bits128 = unsigned __int128;

// A range of IP addresses. One address is a range whose prefix is its whole width.
struct Network {
  int width = 0;  // 32 for IPv4, 128 for IPv6
  int prefix = 0;
  Bits128 first = 0;

  Bits128 host_mask() const { return prefix == width ? 0 : ~Bits128{0} >> (128 - width + prefix); }
  Bits128 last() const { return first | host_mask(); }
  bool contains(const Network& other) const { return first <= other.first && other.last() <= last(); }
  bool is_mapped_ipv4() const { return width == 128 && first >> 32 == 0xFFFF; }  // `::ffff:10.0.0.1`
};

// Terraform takes leading zeros, and reads `010.0.0.0` as decimal.
std::optional<Network> parse_address(const std::string& text);
std::optional<Network> parse_cidr(const std::string& text);  // host bits are dropped

std::string format_address(int width, Bits128 address);
std::string format_cidr(const Network& network);

}  // namespace tfreach::text
