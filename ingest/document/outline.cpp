#include "ingest/document/outline.hpp"

#include <algorithm>

#include "ingest/ascii.hpp"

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
  for (const char* at = text.data() + begin; at < end; ++at) {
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
