#pragma once

#include <vector>

#include "ingest/read/dot/steps.hpp"
#include "ingest/workspace/draft.hpp"

namespace tfreach::ingest {

// The absolute configuration address of something that `module` names.
Address address_in(const ModulePath& module, const Address& relative);

// The plan's version of a block stands in a module of the source where the two disagree.
Origin origin_of(const Module& module, const Declaration& declaration);

// Whether the configuration would list this object if it existed.
bool would_be_declared(const Configuration& configuration, const Address& address);

// Adds a node for each declaration, and returns them by module and declaration.
std::vector<std::vector<NodeId>> add_declared_nodes(Draft& draft);

// Adds the objects that only a graph names, unless the configuration shows that they are gone.
void add_graph_nodes(Draft& draft, const StepGraph& graph);

// Makes every node depend on the call of its module, adding the calls that are missing. Returns, by node, what lies
// directly inside it.
Digraph wire_module_entries(Draft& draft);

}  // namespace tfreach::ingest
