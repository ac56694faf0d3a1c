#pragma once

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "ingest/analysis/identity/text_index.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// A template, or an expression that could not be evaluated, may not use all that it mentions. But an identifier that
// stands in the argument's value, and can have come from only one of its sources, was used.
// `flows` are those into one instance.
void confirm_mentions(const Workspace& workspace, InstanceId consumer, std::span<Flow> flows);

// The strings that an instance has in an argument, a line each. A set of blocks is not recorded in the order in which
// it was written, so for `rule[0].port` these are the ports of all the rules.
std::string recorded_lines(const InstanceValues& values, std::string_view argument);

// The indexed values that the text has. A name within a longer one may be there by chance, and confirms nothing.
std::set<std::string_view> whole_names_in(const TextIndex& index, std::string_view text);

}  // namespace tfreach::ingest
