#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tfreach::text {

enum class Hash { md5, sha1, sha224, sha256, sha384, sha512 };

// As raw bytes.
std::string hash_of(Hash hash, std::string_view bytes);

// The namespace is `dns`, `url`, `oid`, `x500` or a UUID. Nothing for any other.
std::optional<std::string> uuid_v5(std::string_view name_space, std::string_view name);

}  // namespace tfreach::text
