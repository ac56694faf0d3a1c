#pragma once

#include <span>

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// A template, or an expression that could not be evaluated, may not use all that it mentions. But an identifier that
// stands in the argument's value, and can have come from only one of its sources, was used.
// `flows` are those into one instance.
void confirm_mentions(const Workspace& workspace, InstanceId consumer, std::span<Flow> flows);

}  // namespace tfreach::ingest
