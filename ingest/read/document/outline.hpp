#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tfreach::ingest {

// No document of Terraform's has nearly so many keys, and those of a huge unrelated object should not be kept.
inline constexpr std::size_t kMaxOutlinedKeys = 256;

// Where a JSON object ends and which keys it has: enough to tell a plan from a state before either is read.
struct Outline {
  enum class Ending { closed, cut_off, broken_string };

  Ending ending = Ending::cut_off;
  std::size_t end = 0;  // past the closing brace, or where the fault is
  std::vector<std::string_view> keys;
  char version = '\0';  // the first character of the value of `version`

  bool has(std::string_view key) const;
};

// By simdjson, for an object that starts at `begin` and is all the rest of the text, as in a clean export. Nothing for
// any other text. The text has kPadding spare capacity.
std::optional<Outline> outline_whole(const std::string& text, std::size_t begin);

// By counting brackets, for an object that is cut off or has other text after it. simdjson refuses those, and says
// neither where the object ends nor where the fault is.
Outline outline_part(std::string_view text, std::size_t begin);

}  // namespace tfreach::ingest
