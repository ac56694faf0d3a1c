#pragma once

#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// Adds a plan's list of references to the argument. With `in_runs`, as from Terraform 1.0.1, each traversal is followed
// by its own prefixes, which are no references: a trailing `module.m` would otherwise depend on all of that module.
void add_references(const Json& list, bool in_runs, BlockArgument& argument);

}  // namespace tfreach::ingest
