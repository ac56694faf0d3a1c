#pragma once

#include <string>
#include <vector>

namespace tfreach::cli {

// Runs a command line, without the program's name, and returns the exit status.
int run(std::vector<std::string> words);

}  // namespace tfreach::cli
