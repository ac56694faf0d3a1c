#pragma once

#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// Adds a plan's list of references to the argument.
//
// From Terraform 1.0.1 the list comes `in_runs`: each traversal is followed by its own prefixes, so `module.m.id` is
// listed as `["module.m.id", "module.m"]`. The prefixes are skipped, or the argument would depend on all of `module.m`.
void add_references(const Json& list, bool in_runs, BlockArgument& argument);

}  // namespace tfreach::ingest
