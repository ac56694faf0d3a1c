#pragma once

#include <functional>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/language/evaluation/evaluator.hpp"

namespace tfreach::ingest {

// Is given an evaluator for an instance's arguments. Unless `is_sure`, the keys of the block or of a module around it
// are not known, and the address lacks them: it stands for any number of instances.
using InstanceVisitor = std::function<void(NodeId node, const Address& address, Evaluator& evaluator, bool is_sure)>;

// Visits the instances that the source gives to these blocks, which have none on record. It evaluates only what they
// depend on, and returns those that it could not evaluate.
std::vector<NodeId> visit_declared_instances(const Workspace& workspace, const DeclaredGraph& graph,
                                             const std::vector<NodeId>& nodes, const InstanceVisitor& visitor);

}  // namespace tfreach::ingest
