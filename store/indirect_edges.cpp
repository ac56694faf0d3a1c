#include "store/indirect_edges.hpp"

#include <map>

namespace tfreach::store {
namespace {

constexpr std::size_t kMostStepsPerEdge = 32;

bool covers(const Ways& known, const Ways& other) {
  return (known.is_explicit || !other.is_explicit) && (known.is_implicit || !other.is_implicit);
}

void merge(const Ways& other, Ways& known) {
  known.is_explicit |= other.is_explicit;
  known.is_implicit |= other.is_implicit;
}

class WayFinder {
 public:
  explicit WayFinder(const Snapshot& snapshot)
      : snapshot_(snapshot),
        edges_from_(snapshot.nodes.size()),
        most_steps_(kMostStepsPerEdge * snapshot.edges.size()) {
    for (const Edge& edge : snapshot.edges) edges_from_.at(edge.dependent).push_back(way_of(edge));
  }

  std::optional<std::vector<Ways>> find_all() {
    std::vector<Ways> found;
    for (NodeId origin{}; origin < snapshot_.nodes.size(); ++origin) {
      if (!is_resource(origin)) continue;
      std::map<NodeId, Ways> reached = walk_from(origin);
      merge_direct_edges(origin, reached);
      for (const auto& [node, ways] : reached) {
        if (is_resource(node) || kind_of(node) == NodeKind::dependency) found.push_back(ways);
      }
      if (steps_ > most_steps_ || found.size() > snapshot_.edges.size()) return std::nullopt;
    }
    return found;
  }

 private:
  NodeKind kind_of(NodeId node) const { return snapshot_.nodes[node].address.kind; }

  bool is_resource(NodeId node) const {
    const NodeKind kind = kind_of(node);
    return kind == NodeKind::resource || kind == NodeKind::data || kind == NodeKind::ephemeral;
  }

  // A node is passed again only if the new way is the first explicit or the first implicit one to it.
  std::map<NodeId, Ways> walk_from(NodeId origin) {
    std::map<NodeId, Ways> reached;
    std::vector<Ways> open;
    for (const Ways& edge : edges_from_[origin]) {
      if (!is_resource(edge.dependency)) open.push_back(edge);
    }
    for (; !open.empty(); ++steps_) {
      const Ways way = open.back();
      open.pop_back();
      const auto [entry, is_new] = reached.try_emplace(way.dependency, way);
      Ways& known = entry->second;
      if (!is_new && covers(known, way)) continue;
      merge(way, known);
      if (is_resource(way.dependency)) continue;
      for (const Ways& edge : edges_from_[way.dependency]) {
        open.push_back(
            {origin, edge.dependency, way.is_explicit || edge.is_explicit, way.is_implicit && edge.is_implicit});
      }
    }
    return reached;
  }

  void merge_direct_edges(NodeId origin, std::map<NodeId, Ways>& reached) const {
    for (const Ways& edge : edges_from_[origin]) {
      const auto indirect = reached.find(edge.dependency);
      if (indirect == reached.end() || !is_resource(edge.dependency)) continue;
      if (covers(edge, indirect->second)) {
        reached.erase(indirect);
      } else {
        merge(edge, indirect->second);
      }
    }
  }

  const Snapshot& snapshot_;
  std::vector<std::vector<Ways>> edges_from_;
  std::size_t most_steps_;
  std::size_t steps_ = 0;
};

}  // namespace

Ways way_of(const Edge& edge) {
  Ways way{edge.dependent, edge.dependency};
  for (const Label& label : edge.labels) {
    way.is_explicit |= label.kind == LabelKind::depends_on;
    way.is_implicit |= label.kind != LabelKind::depends_on && label.kind != LabelKind::order;
  }
  return way;
}

std::optional<std::vector<Ways>> indirect_edges(const Snapshot& snapshot) { return WayFinder(snapshot).find_all(); }

}  // namespace tfreach::store
