#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace tfreach::ingest {

// No document of Terraform's has nearly so many, and a huge unrelated object should not be kept.
inline constexpr std::size_t kMaxOutlinedKeys = 256;

// Well below the depth at which simdjson aborts, and above what the deepest module tree needs.
inline constexpr std::size_t kMaxJsonDepth = 512;

// Where a JSON object ends and which keys it has, from its quotes and brackets alone. simdjson can tell neither for a
// text that is cut off or has other text after it.
struct Outline {
  enum class Ending { closed, cut_off, broken_string, too_deep };

  Ending ending = Ending::cut_off;
  std::size_t end = 0;  // past the closing brace, or where the fault is
  std::vector<std::string_view> keys;
  char version = '\0';  // the first character of the value of `version`

  bool has(std::string_view key) const;
};

// `text[begin]` is the opening brace.
Outline outline_object(std::string_view text, std::size_t begin);

}  // namespace tfreach::ingest
