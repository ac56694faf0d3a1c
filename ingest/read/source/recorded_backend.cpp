// The entry is a Protocol Buffers message, and the backend's configuration inside it is MessagePack.
#include "ingest/read/source/recorded_backend.hpp"

#include <algorithm>
#include <cstdint>

#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

constexpr int kBackendOfPlan = 13;
constexpr int kTypeOfBackend = 1;
constexpr int kConfigOfBackend = 2;
constexpr int kWorkspaceOfBackend = 3;
constexpr int kPackedValue = 1;
constexpr int kDeepestSetting = 8;
constexpr std::size_t kLongestSetting = 256;

enum WireType { wire_varint = 0, wire_fixed64 = 1, wire_bytes = 2, wire_fixed32 = 5 };

// Reading past the end fails it for good.
struct WireBytes {
  std::string_view rest;
  bool failed = false;

  std::string_view take(std::uint64_t size) {
    failed = failed || size > rest.size();
    const std::string_view taken = failed ? std::string_view() : rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t big_endian(std::uint64_t size) {
    std::uint64_t number = 0;
    for (const char byte : take(size)) number = (number << 8U) | static_cast<unsigned char>(byte);
    return number;
  }

  std::uint64_t varint() {
    std::uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
      const std::uint64_t byte = big_endian(1);
      number |= (byte & 0x7fU) << shift;
      if (byte < 0x80) break;
    }
    return number;
  }
};

// The first field of this number that holds bytes; empty if there is none.
std::string_view message_field(std::string_view message, std::uint64_t number) {
  for (WireBytes in{message}; !in.failed && !in.rest.empty();) {
    const std::uint64_t tag = in.varint();
    switch (tag & 7U) {
      case wire_varint: in.varint(); break;
      case wire_fixed64: in.take(8); break;
      case wire_fixed32: in.take(4); break;
      case wire_bytes:
        if (const std::string_view bytes = in.take(in.varint()); tag >> 3U == number) return bytes;
        break;
      default: return {};
    }
  }
  return {};
}

// A MessagePack value starts with a tag, which holds its size if that is small, and else the width of its size.
std::optional<std::string_view> packed_string(WireBytes& in, std::uint64_t tag) {
  if (tag >= 0xa0 && tag <= 0xbf) return in.take(tag - 0xa0);
  if (tag >= 0xd9 && tag <= 0xdb) return in.take(in.big_endian(1U << (tag - 0xd9)));
  return std::nullopt;
}

// Only strings place a state. Other scalars are passed over.
void unpack_settings(WireBytes& in, const std::string& name, int depth, Backend& backend) {
  const std::uint64_t tag = in.big_endian(1);
  const bool is_map = (tag >= 0x80 && tag <= 0x8f) || tag == 0xde || tag == 0xdf;
  const bool is_array = (tag >= 0x90 && tag <= 0x9f) || tag == 0xdc || tag == 0xdd;
  const bool is_binary = tag >= 0xc4 && tag <= 0xc6;
  const bool is_wide_number = tag >= 0xca && tag <= 0xd3;
  // A small integer, null or a boolean.
  const bool is_whole_value = tag < 0x80 || tag >= 0xe0 || tag == 0xc0 || tag == 0xc2 || tag == 0xc3;
  if (const auto text = packed_string(in, tag)) {
    backend.settings[name] = *text;
  } else if ((is_map || is_array) && depth < kDeepestSetting && name.size() < kLongestSetting) {
    const std::uint64_t count = tag < 0xdc ? tag & 15U : in.big_endian(2U << (tag & 1U));
    for (std::uint64_t item = 0; item < count && !in.failed; ++item) {
      std::string inner = name;
      if (is_map) inner.append(name.empty() ? "" : ".").append(packed_string(in, in.big_endian(1)).value_or(""));
      unpack_settings(in, inner, depth + 1, backend);
    }
  } else if (is_binary) {
    in.take(in.big_endian(1U << (tag - 0xc4)));
  } else if (is_wide_number) {
    in.take(1U << (tag & 3U));
  } else if (!is_whole_value) {
    in.failed = true;
  }
}

}  // namespace

std::optional<Backend> recorded_backend(std::string_view tfplan) {
  const std::string_view message = message_field(tfplan, kBackendOfPlan);
  Backend backend{.type = std::string(message_field(message, kTypeOfBackend))};
  WireBytes config{message_field(message_field(message, kConfigOfBackend), kPackedValue)};
  unpack_settings(config, "", 0, backend);
  const auto is_name = [](char c) { return is_lower(c) || is_digit(c); };
  if (config.failed || backend.type.empty() || !std::all_of(backend.type.begin(), backend.type.end(), is_name)) {
    return std::nullopt;
  }
  backend.settings[kWorkspaceSetting] = message_field(message, kWorkspaceOfBackend);
  return backend;
}

}  // namespace tfreach::ingest
