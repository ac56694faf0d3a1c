#include "ingest/language/text/networks.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <array>
#include <cstdint>

namespace tfreach::text {

std::optional<Network> parse_address(const std::string& text) {
  static const RE2 kLeadingZeros(R"((^|[.:])0+([0-9A-Fa-f]))");
  std::string plain = text;
  RE2::GlobalReplace(&plain, kLeadingZeros, R"(\1\2)");
  const int width = text.find(':') == std::string::npos ? 32 : 128;
  std::array<std::uint8_t, 16> bytes{};
  if (text.find('\0') != std::string::npos ||
      inet_pton(width == 32 ? AF_INET : AF_INET6, plain.c_str(), bytes.data()) != 1) {
    return std::nullopt;
  }
  Network network{width, width};
  for (int byte = 0; byte < width / 8; ++byte) network.first = network.first << 8 | bytes[byte];
  return network;
}

std::optional<Network> parse_cidr(const std::string& text) {
  static const RE2 kCidr(R"(([^/]+)/0*(\d{1,3}))");
  std::string address;
  int prefix = 0;
  std::optional<Network> network =
      RE2::FullMatch(text, kCidr, &address, &prefix) ? parse_address(address) : std::nullopt;
  if (!network || prefix > network->width) return std::nullopt;
  network->prefix = prefix;
  network->first &= ~network->host_mask();
  return network;
}

std::string format_address(int width, Bits128 address) {
  // The C library writes the low addresses of IPv6 with dots, as `::0.1.0.0`, and Go does not.
  if (width == 128 && address >> 32 == 0 && address >> 16 != 0) {
    return fmt::format("::{:x}:{:x}", static_cast<std::uint16_t>(address >> 16), static_cast<std::uint16_t>(address));
  }
  if (Network{width, width, address}.is_mapped_ipv4()) width = 32;
  std::array<std::uint8_t, 16> bytes{};
  for (int byte = width / 8; byte-- > 0; address >>= 8) bytes[byte] = static_cast<std::uint8_t>(address);
  std::array<char, INET6_ADDRSTRLEN> text{};
  return inet_ntop(width == 32 ? AF_INET : AF_INET6, bytes.data(), text.data(), text.size());
}

std::string format_cidr(const Network& network) {
  return fmt::format("{}/{}", format_address(network.width, network.first),
                     network.is_mapped_ipv4() ? network.prefix - 96 : network.prefix);
}

}  // namespace tfreach::text
