#pragma once

#include <string>

namespace tfreach::ingest {

// `replace` with a regular expression. In the replacement, `$1`, `$name` and `${name}` stand for its groups.
std::string replace_matches(const std::string& pattern, const std::string& subject, const std::string& replacement);

}  // namespace tfreach::ingest
