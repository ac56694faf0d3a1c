#pragma once

#include <map>
#include <set>
#include <vector>

#include "ingest/analysis/flow/candidates.hpp"
#include "ingest/analysis/flow/flow_sink.hpp"

// A *bare dependency* is one that no reference and no value explains. It may be a `depends_on`, a condition or a
// provisioner, none of which changes a resource, or it may be a `replace_triggered_by`.
namespace tfreach::ingest {

// Adds a `trigger` flow for each bare dependency within the module that may well be one. The `instances` are of one
// block, and `explained` has the blocks that it is known to take a value from.
void add_guessed_triggers(const Workspace& workspace, const DeclaredGraph& graph,
                          const std::vector<InstanceId>& instances, const std::set<NodeId>& explained,
                          CandidateTraces& traces, FlowSink& sink);

// For a state alone: by module, what its call probably has in its `depends_on`. That is a resource outside the module
// on which all those inside depend, while nothing inside takes a value from it.
std::map<ModulePath, std::vector<NodeId>> guess_module_depends_on(const Workspace& workspace,
                                                                  const DeclaredGraph& graph,
                                                                  const std::vector<Flow>& flows);

}  // namespace tfreach::ingest
