#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

// What the characters of a text suggest, where nothing says what it is.
namespace tfreach::ingest {

inline constexpr std::size_t kHexDigitsOfMd5 = 32;  // the shortest of the usual digests

// Bytes [begin, end) of a text.
struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  std::string_view in(std::string_view text) const { return text.substr(begin, size()); }
};

// The longest stretches of characters that pass the test, leaving out those shorter than `shortest`.
template <typename Test>
std::vector<TextSpan> runs_of(std::string_view text, std::size_t shortest, Test test) {
  std::vector<TextSpan> runs;
  for (std::size_t begin = 0; begin + shortest <= text.size();) {
    std::size_t end = begin;
    while (end < text.size() && test(text[end])) ++end;
    if (end - begin >= shortest) runs.push_back({begin, end});
    begin = end + 1;
  }
  return runs;
}

// Lower-case words and numbers, as people write names and settings: `prod-eu1-app`, `/ecs/web`, `10.0.0.0/16`.
bool is_plain(std::string_view text);

// Letters and underscores only, as in `Enabled` and `PAY_PER_REQUEST`.
bool is_keyword_like(std::string_view text);

// Whether it holds 16 or more characters that seem drawn at random, in hex or in any base up to 64.
bool looks_like_key(std::string_view text);

// Whether a word has the mix of characters that password rules ask for.
bool looks_like_password(std::string_view word);

// Stretches of base64 that are random, or have just the length and padding of a digest.
std::vector<TextSpan> find_random_base64(std::string_view text);

// Stretches of lower-case hex that have the length of an MD5, SHA-1 or SHA-2 digest.
std::vector<TextSpan> find_hex_digests(std::string_view text);

}  // namespace tfreach::ingest
