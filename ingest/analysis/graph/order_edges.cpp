#include <algorithm>
#include <optional>
#include <utility>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "schema/reduction.hpp"

namespace tfreach::ingest {
namespace {

void add_order(Draft& draft, NodeId dependent, NodeId dependency, Origin origin) {
  draft.add_label(dependent, dependency, {.kind = LabelKind::order, .origin = origin});
}

// Only the order in which to destroy is left of such a graph.
bool is_destroy_graph(const StepGraph& graph) {
  const auto is_resource = [](const Step& step) {
    return step.role == Step::Role::object && step.address.kind == NodeKind::resource;
  };
  return std::any_of(graph.steps.begin(), graph.steps.end(), [](const Step& step) { return step.in_state; }) &&
         std::none_of(graph.steps.begin(), graph.steps.end(), is_resource);
}

class OrderFinder {
 public:
  OrderFinder(Draft& draft, const Declared& declared)
      : draft_(draft), declared_(declared), settled_(declared.nodes.size()) {
    if (declared.from_source) settled_ = declared.nodes;
  }

  void read_graph(const StepGraph& graph) {
    if (!declared_.from_source && (!graph.complete || is_destroy_graph(graph))) {
      draft_.warn("partial-graph",
                  "the DOT graph is that of an apply or a destroy, which leaves dependencies out. Export it with "
                  "`terraform graph -type=plan`");
    }
    std::vector<std::optional<NodeId>> nodes;
    std::vector<bool> transparent;
    for (const Step& step : graph.steps) {
      nodes.push_back(step.role == Step::Role::object ? draft_.find_node(step.address) : std::nullopt);
      transparent.push_back(!nodes.back());
    }
    // A cycle among the steps themselves is real, where one that comes of merging steps is not.
    const Components components = strong_components(graph.edges);
    LookThrough view(graph.edges, std::move(transparent));
    for (Vertex step = 0; step < nodes.size(); ++step) {
      if (!nodes[step]) continue;
      if (graph.complete && declared_.nodes[*nodes[step]]) settled_[*nodes[step]] = true;
      Proposal proposal{*nodes[step]};
      for (const Vertex next : view.successors(step)) {
        if (nodes[next] == nodes[step]) continue;
        if (components.of[next] == components.of[step] && !declared_.from_source) {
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
    const std::vector<Instance>& instances = draft_.snapshot.instances;
    std::vector<std::vector<InstanceId>> by_node(settled_.size());
    for (InstanceId id = 0; id < instances.size(); ++id) {
      if (!settled_[instances[id].node]) by_node[instances[id].node].push_back(id);
    }
    std::vector<std::optional<NodeId>> named;
    for (const Address& address : draft_.state_dependencies) named.push_back(draft_.find_node(address));
    std::vector<std::optional<NodeId>> listed_by(settled_.size());
    std::vector<bool> changing(settled_.size());
    for (NodeId node = 0; node < by_node.size(); ++node) {
      Proposal proposal{node};
      for (const InstanceId id : by_node[node]) {
        if (action_of(instances[id]) != "no-op") changing[node] = true;
        for (const std::uint32_t dependency : draft_.values[id].dependencies) {
          const std::optional<NodeId> next = named[dependency];
          if (next && std::exchange(listed_by[*next], node) != node) proposal.to.push_back(*next);
        }
      }
      if (!proposal.to.empty()) proposals_.push_back(std::move(proposal));
    }
    // An unchanged instance has the current list, so it wins a conflict. Short closures first is dependencies first.
    const auto rank = [&](const Proposal& proposal) {
      return std::pair<bool, std::size_t>(changing[proposal.from], proposal.to.size());
    };
    std::stable_sort(proposals_.begin() + static_cast<std::ptrdiff_t>(from_graphs_), proposals_.end(),
                     [&](const Proposal& a, const Proposal& b) { return rank(a) < rank(b); });
  }

  void add_edges() {
    if (!cyclic_.empty()) add_cyclic_edges();
    if (proposals_.empty()) return;
    const Digraph given = digraph_of(draft_.snapshot);
    drop_cycle_makers(given, proposals_);
    drop_implied(given, proposals_);
    for (std::size_t index = 0; index < proposals_.size(); ++index) {
      const Origin origin = index < from_graphs_ ? Origin::dot : Origin::state;
      for (const Vertex next : proposals_[index].to) add_order(draft_, proposals_[index].from, next, origin);
    }
  }

 private:
  // These are not reduced, so that the shortest loop stays the shortest.
  void add_cyclic_edges() {
    Digraph given = digraph_of(draft_.snapshot);
    const Components components = strong_components(given);
    for (std::vector<Vertex>& edges : given) std::sort(edges.begin(), edges.end());
    std::sort(cyclic_.begin(), cyclic_.end());
    cyclic_.erase(std::unique(cyclic_.begin(), cyclic_.end()), cyclic_.end());
    for (const auto& [from, to] : cyclic_) {
      if (components.of[from] == components.of[to]) continue;
      if (!std::binary_search(given[from].begin(), given[from].end(), to)) add_order(draft_, from, to, Origin::dot);
    }
  }

  Draft& draft_;
  const Declared& declared_;
  std::vector<bool> settled_;  // by node: all its dependencies are known without the state
  std::vector<std::pair<NodeId, NodeId>> cyclic_;
  std::vector<Proposal> proposals_;  // the most trusted first: those from graphs, then those from the state
  std::size_t from_graphs_ = 0;
};

}  // namespace

void add_order_edges(Draft& draft, const Declared& declared, const std::vector<StepGraph>& graphs) {
  OrderFinder finder(draft, declared);
  for (const StepGraph& graph : graphs) finder.read_graph(graph);
  finder.read_state();
  finder.add_edges();
}

}  // namespace tfreach::ingest
