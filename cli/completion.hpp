#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tfreach::cli {

// What the last word of a command line, as typed up to the cursor, could become. Nothing where a file is wanted.
std::vector<std::string> complete(std::string_view line);

// The same as bash wants them: quoted, and in place of `word` alone, the end of the line after a colon or a quote.
std::vector<std::string> complete_for_bash(std::string_view line, std::string_view word);

}  // namespace tfreach::cli
