#pragma once

#include <string_view>
#include <unordered_set>

#include "ingest/read/state/objects.hpp"

namespace tfreach::ingest {

// The addresses, as the document spells them, of the instances whose values are held already.
using KnownAddresses = std::unordered_set<std::string_view>;

// Reads a plan's `prior_state`, without the values of the known instances.
State read_prior_state(JsonCursor& prior_state, const KnownAddresses& known, JsonArena& arena);

// Reads `planned_values`, which has the shape of a state's `values`.
State read_planned_values(JsonCursor& values, JsonArena& arena);

// Reads what `terraform show -json` prints for a state.
void read_state_json(const Document& document, Workspace& workspace);

}  // namespace tfreach::ingest
