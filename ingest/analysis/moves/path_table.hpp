#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "schema/attribute_path.hpp"

namespace tfreach::ingest::moves {

using PathId = std::uint32_t;

// Numbers attribute paths, so that no text is built or compared for each scalar of each instance. They have no list
// indexes, because a set's order depends on values that may be unknown.
class PathTable {
 public:
  static constexpr PathId kWhole = 0;

  PathId child(PathId parent, std::string_view name);
  PathId of(const AttributePath& steps);
  PathId of(std::string_view text) { return of(parse_attribute_path(text)); }
  PathId parent(PathId path) const { return entries_[path].parent; }
  const std::string& text(PathId path) const { return entries_[path].text; }
  // A tag, label or description, which a refactoring often rewrites along with the key.
  bool is_cosmetic(PathId path) const { return entries_[path].cosmetic; }
  // Whether the path is, or lies inside, one of the sorted `outer`.
  bool is_under(PathId path, std::span<const PathId> outer) const;

 private:
  struct Entry {
    PathId parent = kWhole;
    std::string text;
    bool cosmetic = false;
    std::map<std::string, PathId, std::less<>> children;
  };
  std::vector<Entry> entries_{1};
};

}  // namespace tfreach::ingest::moves
