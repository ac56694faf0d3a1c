#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tfreach::cli {

// Users' text as a code span, in which nothing is markup, a mention or a link. A table still needs its pipes escaped.
std::string code(std::string_view raw, bool in_table = false);

// A list of the first few items, which are Markdown already, and how many more there are.
std::string bullets(const std::vector<std::string>& items);

}  // namespace tfreach::cli
