#pragma once

#include <string>

#include "cli/command.hpp"

namespace tfreach::cli {

// `--jobs` for `-j,--jobs`.
std::string long_name(const Option& option);

// The options that apply to the command: its own, then the global ones that it does not declare itself or refuse.
std::vector<Option> options_of(const Command& command);
std::vector<std::string> formats_of(const Command& command);

std::string general_help();
std::string help_of(const Command& command);

// The help of every command as one page.
std::string markdown_manual();
std::string man_page();

}  // namespace tfreach::cli
