#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ingest/analysis/secrets/text_shapes.hpp"

// A digest of a secret confirms a guess at it, so it is a secret too.
namespace tfreach::ingest {

// The bytes of its MD5, SHA-1 and SHA-2 digests.
std::vector<std::string> digests_of(std::string_view bytes);

std::string unpadded_base64(std::string_view bytes);

// Finds digests that are written in hex of either case: whole, or cut short as by `substr(sha1(x), 0, 8)`.
class HexDigests {
 public:
  // Whether it is new.
  bool add(const std::string& digest);
  std::vector<TextSpan> find_in(std::string_view text) const;

 private:
  std::unordered_multimap<std::uint32_t, std::string> by_head_;  // by their first four bytes
};

}  // namespace tfreach::ingest
