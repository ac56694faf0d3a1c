#include "ingest/read/document/outline.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

// From just inside a string to its closing quote, or to the line break or the end that comes first.
const char* end_of_string(const char* at, const char* end) {
  while (at < end && *at != '"' && *at != '\n') at += *at == '\\' && at + 1 < end ? 2 : 1;
  return at;
}

void note_key(Outline& outline, std::string_view key, std::string_view after) {
  const std::size_t colon = after.find_first_not_of(kSpace);
  if (colon == std::string_view::npos || after[colon] != ':' || outline.keys.size() == kMaxOutlinedKeys) return;
  outline.keys.push_back(key);
  const std::size_t value = after.find_first_not_of(kSpace, colon + 1);
  if (key == "version" && value != std::string_view::npos) outline.version = after[value];
}

#ifdef __SSE2__
constexpr std::ptrdiff_t kBlock = 64;

// A bit for each byte of the block that is `wanted`, once it has the bits of `set` too.
std::uint64_t bytes_like(const char* block, char wanted, char set = 0) {
  std::uint64_t bits = 0;
  for (std::ptrdiff_t at = 0; at < kBlock; at += 16) {
    const __m128i bytes =
        _mm_or_si128(_mm_loadu_si128(reinterpret_cast<const __m128i*>(block + at)), _mm_set1_epi8(set));
    bits |= static_cast<std::uint64_t>(_mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(wanted)))) << at;
  }
  return bits;
}

// Passes whole blocks in which nothing can happen but a change of depth, several times faster than byte by byte. It
// starts outside a string, and stops outside one or at its opening quote. `doubtful` is the end of the first block that
// needs a closer look.
const char* pass_blocks(const char* at, const char* end, std::size_t& depth, const char*& doubtful) {
  std::uint64_t carried = 0;  // all ones inside a string
  const char* last_quote = at;
  for (; end - at >= kBlock; at += kBlock) {
    const std::uint64_t quotes = bytes_like(at, '"');
    std::uint64_t quoted = quotes;
    for (int shift = 1; shift < kBlock; shift *= 2) quoted ^= quoted << shift;
    quoted ^= carried;
    const auto opens = static_cast<std::size_t>(std::popcount(bytes_like(at, '{', '{' ^ '[') & ~quoted));
    const auto closes = static_cast<std::size_t>(std::popcount(bytes_like(at, '}', '}' ^ ']') & ~quoted));
    const std::uint64_t odd = bytes_like(at, '\\') | (bytes_like(at, '\n') & quoted);
    if (odd != 0 || depth < closes + 2 || depth + opens > kMaxJsonDepth) break;
    depth = depth + opens - closes;
    if (quotes != 0) last_quote = at + kBlock - 1 - std::countl_zero(quotes);
    carried = 0 - (quoted >> (kBlock - 1));
  }
  doubtful = at + std::min(kBlock, end - at);
  return carried != 0 ? last_quote : at;
}
#else
const char* pass_blocks(const char* at, const char* end, std::size_t& /*depth*/, const char*& doubtful) {
  doubtful = end;
  return at;
}
#endif

}  // namespace

bool Outline::has(std::string_view key) const { return std::find(keys.begin(), keys.end(), key) != keys.end(); }

Outline outline_object(std::string_view text, std::size_t begin) {
  Outline outline;
  const char* const end = text.data() + text.size();
  const auto finish = [&](Outline::Ending ending, const char* at) {
    outline.ending = ending;
    outline.end = static_cast<std::size_t>(at - text.data());
    return std::move(outline);
  };
  std::size_t depth = 0;
  const char* doubtful = text.data();
  for (const char* at = text.data() + begin; at < end; ++at) {
    if (at >= doubtful) at = pass_blocks(at, end, depth, doubtful);
    if (at == end) break;
    if (*at == '"') {
      const char* const start = at + 1;
      at = end_of_string(start, end);
      if (at == end) break;
      if (*at == '\n') return finish(Outline::Ending::broken_string, at);
      if (depth == 1) note_key(outline, {start, at}, {at + 1, end});
    } else if (*at == '{' || *at == '[') {
      if (++depth > kMaxJsonDepth) return finish(Outline::Ending::too_deep, at);
    } else if ((*at == '}' || *at == ']') && --depth == 0) {
      return finish(Outline::Ending::closed, at + 1);
    }
  }
  return finish(Outline::Ending::cut_off, end);
}

}  // namespace tfreach::ingest
