#include "ingest/read/state/flatmap.hpp"

#include <algorithm>
#include <vector>

namespace tfreach::ingest {
namespace {

// Deeper than any provider's schema. Below it, keys keep their dots.
constexpr int kMaxDepth = 64;

// Entries under one prefix, which their keys have lost. They are sorted, so those under a longer prefix are adjacent.
using Entries = std::span<JsonMember>;

bool has_entry(Entries entries, std::string_view key) {
  return std::any_of(entries.begin(), entries.end(), [&](const JsonMember& entry) { return entry.key == key; });
}

bool is_count(std::string_view key) { return key == "#" || key == "%"; }

// A list's index or a set's hash, which `~` marks as computed.
bool is_position(const JsonMember& part) {
  return part.key.find_first_not_of("~-0123456789") == std::string_view::npos;
}

Json expand(Entries entries, int depth, JsonArena& arena) {
  const bool is_map = has_entry(entries, "%");
  const bool is_counted = has_entry(entries, "#");
  std::vector<JsonMember> parts;
  for (std::size_t at = 0; at < entries.size();) {
    const std::string_view key = entries[at].key;
    const std::string_view prefix = key.substr(0, key.find('.') + 1);
    // A map's own keys may hold dots; a collection inside it starts with its count.
    if (prefix.empty() || depth == kMaxDepth || (is_map && !is_count(key.substr(prefix.size())))) {
      if (!is_count(key)) parts.push_back(entries[at]);
      ++at;
      continue;
    }
    const std::size_t first = at;
    for (; at < entries.size() && entries[at].key.starts_with(prefix); ++at)
      entries[at].key.remove_prefix(prefix.size());
    parts.push_back(
        {prefix.substr(0, prefix.size() - 1), expand(entries.subspan(first, at - first), depth + 1, arena)});
  }
  if (depth == 0 || !is_counted || !std::all_of(parts.begin(), parts.end(), is_position)) {
    return arena.object(parts);
  }
  std::sort(parts.begin(), parts.end(), [](const JsonMember& a, const JsonMember& b) {
    return std::pair(a.key.size(), a.key) < std::pair(b.key.size(), b.key);
  });
  std::vector<Json> items;
  items.reserve(parts.size());
  for (const JsonMember& part : parts) items.push_back(part.value);
  return arena.array(items);
}

}  // namespace

Json expand_flatmap(const Json& flat, JsonArena& arena) {
  std::vector<JsonMember> entries(flat.members().begin(), flat.members().end());
  return expand(entries, 0, arena);
}

}  // namespace tfreach::ingest
