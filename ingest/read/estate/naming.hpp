#pragma once

#include <string>
#include <vector>

#include "ingest/read/estate/estate.hpp"

namespace tfreach::ingest {

// Gives each workspace a name of its own. On entry, `name` only tells it from the others of its root, as `prod` does.
//
// The first of these that no other workspace would have is taken: the name of its state in a copy of the bucket
// (`prod/network`); the same with the bucket in front, as in copies of several buckets side by side; and its root
// with that label (`stacks/network@prod`). A root at the top is called `checkout_name`.
void name_workspaces(std::vector<DefinedWorkspace>& workspaces, const std::string& checkout_name);

}  // namespace tfreach::ingest
