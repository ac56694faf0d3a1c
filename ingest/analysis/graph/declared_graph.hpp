#pragma once

#include <optional>
#include <span>
#include <vector>

#include "ingest/workspace/workspace.hpp"
#include "schema/digraph.hpp"

namespace tfreach::ingest {

// Which of a workspace's blocks depends on which, and why.
class DeclaredGraph {
 public:
  explicit DeclaredGraph(const Workspace& workspace);
  DeclaredGraph(const DeclaredGraph&) = delete;

  const std::vector<Edge>& edges() const { return edges_; }
  std::span<const Edge* const> edges(NodeId dependent) const { return edges_from_[dependent]; }
  bool has_dependents(NodeId node) const { return has_dependents_[node]; }
  const Digraph& digraph() const { return digraph_; }

  // Dependencies first. The members of a cycle share a rank.
  const std::vector<NodeId>& in_order() const { return order_; }
  std::size_t rank(NodeId node) const { return components_.of[node]; }

  // These nodes and all that they depend on, in no order.
  std::vector<NodeId> with_dependencies(std::vector<NodeId> nodes) const;

  std::vector<Warning> warnings;

 private:
  std::vector<Edge> edges_;
  ById<NodeId, std::vector<const Edge*>> edges_from_;
  ById<NodeId, bool> has_dependents_;
  Digraph digraph_;
  Components components_;
  std::vector<NodeId> order_;
};

// For each of Workspace::state_dependencies, the block that it names, if there is one.
std::vector<std::optional<NodeId>> blocks_of_state_dependencies(const Workspace& workspace);

}  // namespace tfreach::ingest
