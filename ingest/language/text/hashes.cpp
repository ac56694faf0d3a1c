#include "ingest/language/text/hashes.hpp"

#include <nettle/md5.h>
#include <nettle/sha1.h>
#include <nettle/sha2.h>

#include <cstdint>
#include <utility>

#include "ingest/language/text/bytes.hpp"
#include "ingest/language/text/unicode.hpp"

namespace tfreach::text {
namespace {

constexpr std::size_t kUuidBytes = 16;
constexpr std::size_t kUuidLength = 36;

template <typename Context, typename Update, typename Digest>
std::string run_hash(void (*init)(Context*), Update update, Digest digest, std::size_t size, std::string_view bytes) {
  Context context{};
  init(&context);
  update(&context, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  std::string hash(size, '\0');
  digest(&context, size, reinterpret_cast<std::uint8_t*>(hash.data()));
  return hash;
}

// With its dashes, also in braces or after `urn:uuid:`; or as 32 digits.
std::optional<std::string> parse_uuid(std::string_view text) {
  constexpr std::string_view kUrn = "urn:uuid:";
  if (text.size() == 2 * kUuidBytes) return from_hex(text);
  if (text.size() == kUuidLength + 2) text = text.substr(1, kUuidLength);
  if (to_lower(text).starts_with(kUrn)) text.remove_prefix(kUrn.size());
  if (text.size() != kUuidLength) return std::nullopt;
  std::string digits(text);
  for (const std::size_t dash : {23, 18, 13, 8}) {
    if (digits[dash] != '-') return std::nullopt;
    digits.erase(dash, 1);
  }
  return from_hex(digits);
}

}  // namespace

std::string hash_of(Hash hash, std::string_view bytes) {
  switch (hash) {
    case Hash::md5: return run_hash(md5_init, md5_update, md5_digest, MD5_DIGEST_SIZE, bytes);
    case Hash::sha1: return run_hash(sha1_init, sha1_update, sha1_digest, SHA1_DIGEST_SIZE, bytes);
    case Hash::sha224: return run_hash(sha224_init, sha224_update, sha224_digest, SHA224_DIGEST_SIZE, bytes);
    case Hash::sha256: return run_hash(sha256_init, sha256_update, sha256_digest, SHA256_DIGEST_SIZE, bytes);
    case Hash::sha384: return run_hash(sha384_init, sha384_update, sha384_digest, SHA384_DIGEST_SIZE, bytes);
    case Hash::sha512: break;
  }
  return run_hash(sha512_init, sha512_update, sha512_digest, SHA512_DIGEST_SIZE, bytes);
}

// The constants and the two marked bytes are RFC 4122's.
std::optional<std::string> uuid_v5(std::string_view name_space, std::string_view name) {
  for (const auto& [word, uuid] : {std::pair{"dns", "6ba7b810-9dad-11d1-80b4-00c04fd430c8"},
                                   {"url", "6ba7b811-9dad-11d1-80b4-00c04fd430c8"},
                                   {"oid", "6ba7b812-9dad-11d1-80b4-00c04fd430c8"},
                                   {"x500", "6ba7b814-9dad-11d1-80b4-00c04fd430c8"}}) {
    if (name_space == word) name_space = uuid;
  }
  std::optional<std::string> seed = parse_uuid(name_space);
  if (!seed) return std::nullopt;
  std::string bytes = hash_of(Hash::sha1, seed->append(name)).substr(0, kUuidBytes);
  bytes[6] = static_cast<char>((bytes[6] & 0x0F) | 0x50);
  bytes[8] = static_cast<char>((bytes[8] & 0x3F) | 0x80);
  std::string uuid = to_hex(bytes);
  for (const std::size_t dash : {8, 13, 18, 23}) uuid.insert(dash, 1, '-');
  return uuid;
}

}  // namespace tfreach::text
