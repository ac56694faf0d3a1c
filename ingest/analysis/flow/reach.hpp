#pragma once

#include <map>
#include <optional>
#include <unordered_set>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"

namespace tfreach::ingest {

// Tells which blocks a block may depend on, directly or not.
//
// For a resource the graph says so. But a state lists no dependencies for a data source, and a plan none that pass
// through a local. What it does list for a resource is everything behind that, through data sources too. So a data
// source can only depend on what all the resources that read it depend on:
//
//   aws_sqs_queue_policy.p  [data.aws_iam_policy_document.d, aws_sqs_queue.q, aws_kms_key.k]
//   aws_iam_policy.r        [data.aws_iam_policy_document.d, aws_sqs_queue.q]
//
// Here the document may depend on the queue, and not on the key.
class Reach {
 public:
  Reach(const Workspace& workspace, const DeclaredGraph& graph);

  // Whether a value of `producer` can get to `consumer` by way of one of `from`, which is the consumer or lies behind
  // it.
  bool reaches(NodeId consumer, const std::vector<NodeId>& from, NodeId producer);

  // Whether `consumer` could depend on `producer` without making a cycle.
  bool allows(NodeId consumer, NodeId producer);

  // Of what a data source may depend on, those that are not behind another of them. None if no resource reads it.
  std::vector<NodeId> nearest_to(NodeId data);

 private:
  using Nodes = std::unordered_set<NodeId>;

  void set_consumer(NodeId consumer);
  const Nodes& behind(const std::vector<NodeId>& from);

  const Workspace& workspace_;
  const DeclaredGraph& graph_;
  std::map<NodeId, std::vector<NodeId>> readers_;  // of each data source, the resources that have a list in the state
  // For the consumer at hand.
  std::optional<NodeId> consumer_;
  std::optional<Nodes> bound_;  // if it is a data source with readers: what they all depend on
  std::map<std::vector<NodeId>, Nodes> behind_;
};

}  // namespace tfreach::ingest
