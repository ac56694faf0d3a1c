#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "schema/flow.hpp"

// A *bare dependency* is one that no reference and no value explains. It may be a `depends_on`, a condition or a
// provisioner, none of which changes a resource, or it may be a `replace_triggered_by`.
namespace tfreach::ingest {

// How far a bare dependency on `producer` may be taken for a `replace_triggered_by`. Nothing if it may not.
std::optional<Evidence> evidence_of_trigger(const Workspace& workspace, InstanceId consumer, NodeId producer);

// For a state alone: by module, what its call probably has in its `depends_on`. That is a resource outside the module
// on which all those inside depend, while nothing inside takes a value from it.
std::map<ModulePath, std::vector<NodeId>> guess_module_depends_on(const Workspace& workspace,
                                                                  const DeclaredGraph& graph,
                                                                  const std::vector<Flow>& flows);

}  // namespace tfreach::ingest
