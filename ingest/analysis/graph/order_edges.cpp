#include <algorithm>
#include <optional>
#include <utility>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/graph/edges.hpp"
#include "schema/reduction.hpp"

namespace tfreach::ingest {
namespace {

// The graph of a destroy has only the objects of the state, and the order in which to remove them.
bool is_destroy_graph(const StepGraph& graph) {
  const auto is_resource = [](const Step& step) {
    return step.role == Step::Role::object && step.address.kind == NodeKind::resource;
  };
  return std::any_of(graph.steps.begin(), graph.steps.end(), [](const Step& step) { return step.in_state; }) &&
         std::none_of(graph.steps.begin(), graph.steps.end(), is_resource);
}

class OrderFinder {
 public:
  OrderFinder(Edges& edges, const Workspace& workspace) : edges_(edges), workspace_(workspace) {
    for (const Block& block : workspace.blocks) described_.push_back(edges.from_source && block.is_declared);
  }

  void read_graph(const StepGraph& graph) {
    if (!edges_.from_source && (!graph.complete || is_destroy_graph(graph))) {
      edges_.warnings.push_back(
          {"partial-graph",
           "the DOT graph is that of an apply or a destroy, which leaves dependencies out. Export it with "
           "`terraform graph -type=plan`"});
    }
    std::vector<std::optional<NodeId>> nodes;
    std::vector<bool> transparent;
    for (const Step& step : graph.steps) {
      nodes.push_back(step.role == Step::Role::object ? workspace_.find_node(step.address) : std::nullopt);
      transparent.push_back(!nodes.back());
    }
    // A cycle among the graph's own steps is real. One that appears only when a block's steps are merged is not.
    const Components components = strong_components(graph.edges);
    LookThrough view(graph.edges, std::move(transparent));
    for (Vertex step = 0; step < nodes.size(); ++step) {
      if (!nodes[step]) continue;
      if (graph.complete && workspace_.blocks[*nodes[step]].is_declared) described_[*nodes[step]] = true;
      Proposal proposal{*nodes[step]};
      for (const Vertex next : view.successors(step)) {
        if (nodes[next] == nodes[step]) continue;
        if (components.of[next] == components.of[step] && !edges_.from_source) {
          cyclic_.emplace_back(*nodes[step], *nodes[next]);
        } else {
          proposal.to.push_back(*nodes[next]);
        }
      }
      if (!proposal.to.empty()) proposals_.push_back(std::move(proposal));
    }
    from_graphs_ = proposals_.size();
  }

  // A state's lists may be older than the configuration, so they count only where nothing newer tells all.
  void read_state() {
    const auto& instances = workspace_.instances;
    std::vector<std::vector<InstanceId>> by_node(described_.size());
    for (InstanceId id{}; id < instances.size(); ++id) {
      if (!described_[instances[id].node]) by_node[instances[id].node].push_back(id);
    }
    const std::vector<std::optional<NodeId>> named = blocks_of_state_dependencies(workspace_);
    std::vector<std::optional<NodeId>> listed_by(described_.size());
    std::vector<bool> changing(described_.size());
    for (NodeId node{}; node < by_node.size(); ++node) {
      Proposal proposal{node};
      for (const InstanceId id : by_node[node]) {
        if (instances[id].action() != Action::no_op) changing[node] = true;
        for (const std::uint32_t dependency : workspace_.values[id].dependencies) {
          const std::optional<NodeId> next = named[dependency];
          if (next && std::exchange(listed_by[*next], node) != node) proposal.to.push_back(*next);
        }
      }
      if (!proposal.to.empty()) proposals_.push_back(std::move(proposal));
    }
    // Where two lists conflict, the earlier wins. That of an unchanged instance is up to date, so it goes first. A list
    // has indirect dependencies too, so sorting by length puts each block after those that it depends on.
    const auto rank = [&](const Proposal& proposal) {
      return std::pair<bool, std::size_t>(changing[proposal.from], proposal.to.size());
    };
    std::stable_sort(proposals_.begin() + static_cast<std::ptrdiff_t>(from_graphs_), proposals_.end(),
                     [&](const Proposal& a, const Proposal& b) { return rank(a) < rank(b); });
  }

  void add_edges() {
    if (!cyclic_.empty()) add_cyclic_edges();
    if (proposals_.empty()) return;
    const Digraph& given = edges_.digraph;
    drop_cycle_makers(given, proposals_);
    drop_implied(given, proposals_);
    for (std::size_t index = 0; index < proposals_.size(); ++index) {
      const Origin origin = index < from_graphs_ ? Origin::dot : Origin::state;
      for (const Vertex next : proposals_[index].to) add_order(proposals_[index].from, next, origin);
    }
  }

 private:
  void add_order(Vertex dependent, Vertex dependency, Origin origin) {
    edges_.add_label(NodeId(dependent), NodeId(dependency), {.kind = LabelKind::order, .origin = origin});
  }

  // These are not reduced, so that the shortest loop stays the shortest.
  void add_cyclic_edges() {
    Digraph given = edges_.digraph;
    const Components components = strong_components(given);
    for (std::vector<Vertex>& edges : given) std::sort(edges.begin(), edges.end());
    std::sort(cyclic_.begin(), cyclic_.end());
    cyclic_.erase(std::unique(cyclic_.begin(), cyclic_.end()), cyclic_.end());
    for (const auto& [from, to] : cyclic_) {
      if (components.of[from] == components.of[to]) continue;
      if (!std::binary_search(given[from].begin(), given[from].end(), to)) add_order(from, to, Origin::dot);
    }
  }

  Edges& edges_;
  const Workspace& workspace_;
  std::vector<bool> described_;  // by node: all its dependencies are known without the state
  std::vector<std::pair<NodeId, NodeId>> cyclic_;
  std::vector<Proposal> proposals_;  // the most trusted first: those from graphs, then those from the state
  std::size_t from_graphs_ = 0;
};

}  // namespace

Edges with_order_edges(Edges edges, const Workspace& workspace) {
  OrderFinder finder(edges, workspace);
  for (const StepGraph& graph : workspace.graphs) finder.read_graph(graph);
  finder.read_state();
  finder.add_edges();
  return edges;
}

}  // namespace tfreach::ingest
