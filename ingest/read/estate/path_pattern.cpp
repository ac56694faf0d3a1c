#include "ingest/read/estate/path_pattern.hpp"

#include <fnmatch.h>

#include "ingest/language/text/paths.hpp"

namespace tfreach::ingest {

PathPattern::PathPattern(std::string_view text) : steps_(text::path_steps(text)) {
  if (steps_.size() == 1 && !text.starts_with('/')) steps_.insert(steps_.begin(), "**");
  if (text.ends_with('/') || text.ends_with("/**")) steps_.emplace_back("*");
  if (!text.ends_with("/*")) steps_.emplace_back("**");
}

bool PathPattern::matches_file(std::string_view path) const {
  const std::vector<std::string> names = text::path_steps(path);
  // Whether the steps so far can match the first N names.
  std::vector<bool> matched(names.size() + 1);
  matched[0] = true;
  for (const std::string& step : steps_) {
    if (step == "**") {
      for (std::size_t n = 1; n <= names.size(); ++n) matched[n] = matched[n] || matched[n - 1];
      continue;
    }
    for (std::size_t n = names.size(); n > 0; --n) {
      matched[n] = matched[n - 1] && fnmatch(step.c_str(), names[n - 1].c_str(), 0) == 0;
    }
    matched[0] = false;
  }
  return matched.back();
}

}  // namespace tfreach::ingest
