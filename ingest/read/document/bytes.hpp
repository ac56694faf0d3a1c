#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Files to UTF-8 text. Each function throws a WorkspaceError that starts with the file's name.
namespace tfreach::ingest {

inline constexpr std::size_t kDefaultMaxDocumentSize = std::size_t{1} << 30U;

// Spare capacity after a loaded text, which simdjson reads into.
inline constexpr std::size_t kPadding = 64;

// The file's bytes as they are; `-` is standard input. A file that changes meanwhile is an error.
std::string read_bytes(const std::string& path, std::size_t max_size);

// The bytes as UTF-8: gzip or zstd is undone, UTF-16 is converted, and a byte-order mark dropped.
std::string unpack_text(std::string bytes, const std::string& name, std::size_t max_size);

struct Head {
  std::string text;
  bool whole = false;  // the file has no more
};

// About the first `size` bytes of a regular file's unpacked text.
Head read_head(const std::string& path, std::size_t size);

bool is_zip(std::string_view bytes);

[[noreturn]] void refuse_size(const std::string& name, std::size_t max_size);

}  // namespace tfreach::ingest
