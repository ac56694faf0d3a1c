#include "ingest/analysis/flow/lost_dependencies.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "ingest/workspace/pending_moves.hpp"
#include "schema/reduction.hpp"

namespace tfreach::ingest {
namespace {

class LossFinder {
 public:
  LossFinder(const Workspace& workspace, const DeclaredGraph& graph)
      : workspace_(workspace),
        graph_(graph),
        named_(blocks_of_state_dependencies(workspace)),
        listed_by_(workspace.blocks.size()),
        reached_by_(workspace.blocks.size()) {
    std::vector<NodeId> uncertain = heirs_of_split_blocks(workspace);
    std::sort(uncertain.begin(), uncertain.end());
    for (std::optional<NodeId>& node : named_) {
      if (node && (workspace.instances_of(*node).empty() || std::ranges::binary_search(uncertain, *node))) node.reset();
    }
  }

  LostDependencies run() && {
    for (const NodeId node : graph_.in_order()) {
      const Declaration* declaration = workspace_.declaration(node);
      if (declaration == nullptr || declaration->source == nullptr) continue;
      std::vector<NodeId> listed = listed_in_state(node);
      mark_reached(node, listed.size());
      std::erase_if(listed, [&](NodeId dependency) { return reached_by_[dependency] == node; });
      std::sort(listed.begin(), listed.end());
      if (!listed.empty()) lost_.emplace(node, std::move(listed));
    }
    return std::move(lost_);
  }

 private:
  std::vector<NodeId> listed_in_state(NodeId node) {
    std::vector<NodeId> listed;
    for (const InstanceId instance : workspace_.instances_of(node)) {
      // A plan brings the list of an unchanged instance up to date. That of any other is known to be older.
      if (has_input(workspace_, Origin::plan) && workspace_.instances[instance].action() != Action::no_op) continue;
      for (const std::uint32_t position : workspace_.values[instance].dependencies) {
        const std::optional<NodeId> dependency = named_[position];
        if (dependency && dependency != node && std::exchange(listed_by_[*dependency], node) != node)
          listed.push_back(*dependency);
      }
    }
    return listed;
  }

  // Marks the blocks that the node's source leads to. It stops once it has reached all those that the state lists.
  void mark_reached(NodeId node, std::size_t listed) {
    std::vector<NodeId> queue;
    const auto reach = [&](NodeId next) {
      if (std::exchange(reached_by_[next], node) == node) return;
      queue.push_back(next);
      if (listed_by_[next] == node) --listed;
    };
    // The block's own `order` edges are not from its source.
    for (const Edge* edge : graph_.edges(node)) {
      if (edge->labels.front().kind != LabelKind::order) reach(edge->dependency);
    }
    for (std::size_t at = 0; at < queue.size() && listed > 0; ++at) {
      const NodeId reached = queue[at];
      for (const Vertex next : graph_.digraph()[reached]) reach(NodeId(next));
      if (const auto further = lost_.find(reached); further != lost_.end())
        std::for_each(further->second.begin(), further->second.end(), reach);
    }
  }

  const Workspace& workspace_;
  const DeclaredGraph& graph_;
  std::vector<std::optional<NodeId>> named_;  // for each of Workspace::state_dependencies
  // The last block for which each was marked, which saves clearing them.
  ById<NodeId, std::optional<NodeId>> listed_by_;
  ById<NodeId, std::optional<NodeId>> reached_by_;
  LostDependencies lost_;
};

}  // namespace

LostDependencies find_lost_dependencies(const Workspace& workspace, const DeclaredGraph& graph) {
  return LossFinder(workspace, graph).run();
}

std::vector<Edge> edges_of(const LostDependencies& lost, const DeclaredGraph& graph) {
  if (lost.empty()) return {};
  std::vector<Proposal> proposals;
  for (const auto& [node, dependencies] : lost) proposals.push_back({node, {dependencies.begin(), dependencies.end()}});
  drop_cycle_makers(graph.digraph(), proposals);
  drop_implied(graph.digraph(), proposals);
  std::vector<Edge> edges;
  for (const auto& [node, dependencies] : proposals) {
    for (const Vertex dependency : dependencies)
      edges.push_back({NodeId(node), NodeId(dependency), {{.kind = LabelKind::order, .origin = Origin::state}}});
  }
  return edges;
}

}  // namespace tfreach::ingest
