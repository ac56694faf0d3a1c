#include "ingest/language/refinement.hpp"

#include <algorithm>

namespace tfreach::ingest {

Refinement Refinement::of_length(std::size_t length) {
  return between(static_cast<double>(length), static_cast<double>(length));
}

Refinement Refinement::starting_with(std::string_view start) {
  constexpr std::size_t kLongest = 128;
  // Terraform drops the last character unless it is one of these, since an accent could follow it.
  constexpr std::string_view kDelimiters = "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'";
  const auto continues = [](char byte) { return (byte & 0xC0) == 0x80; };
  start = start.substr(0, kLongest);
  if (!start.empty() && kDelimiters.find(start.back()) == std::string_view::npos) {
    while (start.size() > 1 && continues(start.back())) start.remove_suffix(1);
    start.remove_suffix(1);
  }
  if (start.empty()) return never_null();
  // Each of these is a character of its own, whatever stands beside it.
  const auto plain =
      std::count_if(start.begin(), start.end(), [](char byte) { return (byte & 0x80) == 0 && byte != '\r'; });
  return {.not_null = true, .prefix = std::string(start), .least = std::max(1.0, static_cast<double>(plain))};
}

Refinement Refinement::in_common(const Refinement& other) const {
  if (!typed || !other.typed) return untyped();
  const auto end = std::mismatch(prefix.begin(), prefix.end(), other.prefix.begin(), other.prefix.end()).first;
  return {.not_null = not_null && other.not_null,
          .prefix = {prefix.begin(), end},
          .least = std::min(least, other.least),
          .most = std::max(most, other.most)};
}

}  // namespace tfreach::ingest
