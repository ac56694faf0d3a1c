// How `blast` and `why` spell a change.
#pragma once

#include <string>
#include <string_view>

namespace tfreach::cli {

// Terraform's: `+`, `-/+`, `+/-`, `~`, `<=`, `-` and `.` for any other action.
std::string symbol_of_action(std::string_view action, bool creates_first);

const char* certainty_of(bool certain);

}  // namespace tfreach::cli
