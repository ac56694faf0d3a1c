#pragma once

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/flow/given_values.hpp"
#include "ingest/analysis/flow/passed_values.hpp"
#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/values/attributes.hpp"

namespace tfreach::ingest {

struct ValueFlow {
  ConfiguredPaths configured;
  std::vector<Flow> flows;
  std::vector<std::string> wide_values;
  // For the declared graph. A state has its outputs' values but not their dependencies, so edges lead to where each
  // value was found. Others are dependencies that the state has and the source lacks.
  std::vector<Edge> edges;
  std::vector<Warning> warnings;
  std::vector<NodeId> protected_nodes;  // whose `prevent_destroy` is an expression that comes to true
  std::optional<ArgumentChecks> checks;
  std::map<InstanceId, GivenValues> data_arguments;  // as evaluated
  PassedParts passed;
  std::map<NodeId, GivenValues> provider_arguments;
};

// Works out which argument of which instance takes its value from which attribute: by evaluating the source where there
// is some, and by inference elsewhere.
ValueFlow trace_flows(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                      const StoredValues& stored);

}  // namespace tfreach::ingest
