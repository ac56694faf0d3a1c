#pragma once

#include <map>
#include <vector>

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/flow/flow_sink.hpp"
#include "ingest/analysis/flow/given_values.hpp"
#include "ingest/analysis/flow/passed_values.hpp"
#include "ingest/analysis/flow/unaccounted.hpp"
#include "ingest/analysis/graph/declared_graph.hpp"

namespace tfreach::ingest {

// What evaluation accounted for. The rest is left to inference, as fallback.hpp describes.
struct Evaluated {
  ById<InstanceId, bool> instances;
  ById<NodeId, bool> outputs;
  std::vector<Warning> warnings;
  std::vector<NodeId> protected_nodes;  // whose `prevent_destroy` is an expression that comes to true
  Unaccounted unaccounted;              // within those instances
  ArgumentChecks checks;
  std::map<InstanceId, GivenValues> data_arguments;  // of the data sources that look something up
  std::map<NodeId, GivenValues> provider_arguments;  // of the configurations that have one instance
};

// Evaluates every declaration that has source, in each instance of its module, over the values of the plan or state.
Evaluated evaluate_configuration(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                                 const PassedParts& passed, FlowSink& sink, ConfiguredPaths& configured);

}  // namespace tfreach::ingest
