#pragma once

#include "cli/command.hpp"
#include "query/graph/walk.hpp"

namespace tfreach::cli {

// What `dependents` and `dependencies` share.
std::vector<Option> walk_options();
Answer answer_walk(Invocation& invocation, query::Direction direction);

}  // namespace tfreach::cli
