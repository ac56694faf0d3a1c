// How `blast` and `why` spell a change.
#pragma once

#include <string>

#include "schema/action.hpp"

namespace tfreach::cli {

// Terraform's: `+`, `-/+`, `+/-`, `~`, `<=`, `-` and `.` for any other action.
std::string symbol_of_action(const Action& action, bool creates_first);

}  // namespace tfreach::cli
