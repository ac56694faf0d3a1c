#include "ingest/analysis/moves/path_table.hpp"

#include <algorithm>

#include "schema/conventions.hpp"

namespace tfreach::ingest::moves {

PathId PathTable::child(PathId parent, std::string_view name) {
  const auto known = entries_[parent].children.find(name);
  if (known != entries_[parent].children.end()) return known->second;
  const auto path = static_cast<PathId>(entries_.size());
  const bool cosmetic = is_cosmetic(parent) || follows(Convention::tags, name) ||
                        follows(Convention::merged_tags, name) || name == "description" || name == "timeouts";
  entries_[parent].children.emplace(name, path);
  entries_.push_back({parent, with_name(text(parent), name), cosmetic, {}});
  return path;
}

PathId PathTable::of(const AttributePath& steps) {
  PathId path = kWhole;
  for (const PathStep& step : steps) {
    if (const auto* name = std::get_if<std::string>(&step)) path = child(path, *name);
  }
  return path;
}

bool PathTable::is_under(PathId path, std::span<const PathId> outer) const {
  while (!std::binary_search(outer.begin(), outer.end(), path)) {
    if (path == kWhole) return false;
    path = parent(path);
  }
  return true;
}

}  // namespace tfreach::ingest::moves
