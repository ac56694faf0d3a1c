#pragma once

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/values/attributes.hpp"

namespace tfreach::ingest {

struct ValueFlow {
  ConfiguredPaths configured;
  std::vector<Flow> flows;
  std::vector<std::string> wide_values;
  // A state has its outputs' values but not their dependencies. These edges lead to where each value was found.
  std::vector<Edge> output_edges;
  std::vector<Warning> warnings;
  std::vector<NodeId> protected_nodes;  // whose `prevent_destroy` is an expression that comes to true
};

// Works out which argument of which instance takes its value from which attribute: by evaluating the source where there
// is some, and by inference elsewhere.
ValueFlow trace_flows(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                      const StoredValues& stored);

}  // namespace tfreach::ingest
