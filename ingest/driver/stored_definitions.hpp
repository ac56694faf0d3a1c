#pragma once

#include <vector>

#include "ingest/read/discovery/discovery.hpp"

namespace tfreach::store {
class Writer;
}

// Recognises, before an ingest, a workspace of a checkout that the store has from another kind of input.
namespace tfreach::ingest {

// A plan, or source alone, takes the name that the workspace's state has in the store. A state keeps its own name, and
// takes over the history that the workspace has from source alone.
void follow_definitions(store::Writer& writer, std::vector<WorkspaceFiles>& workspaces);

// Takes out of the run each root module that has no state in it, but has one in the store.
void spare_stored_states(store::Writer& writer, Discovery& found);

}  // namespace tfreach::ingest
