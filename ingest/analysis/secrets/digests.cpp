#include "ingest/analysis/secrets/digests.hpp"

#include <algorithm>

#include "ingest/language/text/bytes.hpp"
#include "ingest/language/text/hashes.hpp"
#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kHeadDigits = 8;

std::uint32_t value_of_digit(char c) { return is_digit(c) ? c - '0' : (c | ' ') - 'a' + 10; }

std::uint32_t digit_at(std::string_view digest, std::size_t position) {
  return (static_cast<unsigned char>(digest[position / 2]) >> (position % 2 == 0 ? 4 : 0)) & 15U;
}

// How many digits at the start of `hex` are those of the digest.
std::size_t common_digits(std::string_view hex, std::string_view digest) {
  const std::size_t most = std::min(hex.size(), digest.size() * 2);
  std::size_t same = 0;
  while (same < most && value_of_digit(hex[same]) == digit_at(digest, same)) ++same;
  return same;
}

}  // namespace

std::vector<std::string> digests_of(std::string_view bytes) {
  using enum text::Hash;
  std::vector<std::string> digests;
  for (const text::Hash hash : {md5, sha1, sha224, sha256, sha384, sha512})
    digests.push_back(text::hash_of(hash, bytes));
  return digests;
}

std::string unpadded_base64(std::string_view bytes) {
  std::string encoded = text::to_base64(bytes);
  encoded.erase(encoded.find_last_not_of('=') + 1);
  return encoded;
}

bool HexDigests::add(const std::string& digest) {
  std::uint32_t head = 0;
  for (std::size_t i = 0; i < kHeadDigits; ++i) head = head << 4 | digit_at(digest, i);
  const auto [first, last] = by_head_.equal_range(head);
  if (std::any_of(first, last, [&](const auto& known) { return known.second == digest; })) return false;
  by_head_.emplace(head, digest);
  return true;
}

// Eight digits inside an id would match by chance, so a digest that is cut short must be all of its run. A whole one
// may stand anywhere in it, as after the `e` of `cache`.
std::vector<TextSpan> HexDigests::find_in(std::string_view text) const {
  std::vector<TextSpan> found;
  if (by_head_.empty()) return found;
  for (const TextSpan run : runs_of(text, kHeadDigits, is_hex_digit)) {
    for (std::size_t begin = run.begin; begin == run.begin || begin + kHexDigitsOfMd5 <= run.end; ++begin) {
      const std::string_view hex = text.substr(begin, run.end - begin);
      std::uint32_t head = 0;
      for (const char c : hex.substr(0, kHeadDigits)) head = head << 4 | value_of_digit(c);
      for (auto [known, last] = by_head_.equal_range(head); known != last; ++known) {
        const std::size_t same = common_digits(hex, known->second);
        if (same == hex.size() || same >= kHexDigitsOfMd5) found.push_back({begin, begin + same});
      }
    }
  }
  return found;
}

}  // namespace tfreach::ingest
