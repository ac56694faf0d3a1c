// How several commands spell an action or a condition.
#pragma once

#include <string>
#include <string_view>

#include "schema/action.hpp"
#include "schema/condition.hpp"

namespace tfreach::cli {

// Terraform's: `+`, `-/+`, `+/-`, `~`, `<=`, `-` and `.` for any other action.
std::string symbol_of_action(const Action& action, bool creates_first);

// `precondition`, or `conditions` for those of a block whose kinds only its source would show.
std::string_view noun_for(ConditionKind kind);

}  // namespace tfreach::cli
