#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "store/retention.hpp"

namespace tfreach::cli {

// The WORKSPACE arguments, each of which must be in the store.
std::vector<std::string> known_workspaces(const Invocation& invocation);

Answer answer_of(const store::Removal& removal, bool dry_run);

}  // namespace tfreach::cli
