#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tfreach::ingest {

// A pattern as CODEOWNERS has them. One with a slash before its end starts at the top, and any other matches at every
// depth. `*` and `?` stay within a name, and `**` spans directories. A pattern that matches a directory matches all
// that is in it, except that `docs/*` leaves out the directories in `docs`.
class PathPattern {
 public:
  explicit PathPattern(std::string_view text);

  bool matches_file(std::string_view path) const;

 private:
  std::vector<std::string> steps_;
};

}  // namespace tfreach::ingest
