#include "ingest/analysis/flow/reach.hpp"

#include <algorithm>
#include <utility>

namespace tfreach::ingest {

Reach::Reach(const Workspace& workspace, const DeclaredGraph& graph) : workspace_(workspace), graph_(graph) {
  constexpr std::size_t kMaxReaders = 16;  // each costs a search, and leaving some out only loosens the bound
  for (const Edge& edge : graph.edges()) {
    const auto instances = workspace.instances_of(edge.dependent);
    if (workspace.address(edge.dependency).kind != NodeKind::data ||
        workspace.address(edge.dependent).kind != NodeKind::resource || instances.empty() ||
        workspace.values[instances.front()].dependencies.empty())
      continue;
    std::vector<NodeId>& readers = readers_[edge.dependency];
    if (readers.size() < kMaxReaders) readers.push_back(edge.dependent);
  }
}

bool Reach::reaches(NodeId consumer, const std::vector<NodeId>& from, NodeId producer) {
  if (consumer == producer) return false;
  set_consumer(consumer);
  // Only a DOT graph gives the dependencies of a data source or an output that pass through a local, and the default
  // one has no outputs.
  const NodeKind kind = workspace_.address(consumer).kind;
  const bool is_blind = (kind != NodeKind::resource && !has_input(workspace_, Origin::dot)) ||
                        (kind == NodeKind::output && graph_.edges(consumer).empty());
  if (is_blind) return bound_ ? bound_->contains(producer) : allows(consumer, producer);
  return graph_.rank(producer) <= graph_.rank(consumer) && behind(from).contains(producer);
}

bool Reach::allows(NodeId consumer, NodeId producer) {
  if (consumer == producer) return false;
  if (!graph_.has_dependents(consumer) || graph_.rank(producer) < graph_.rank(consumer)) return true;
  set_consumer(consumer);
  return !behind({producer}).contains(consumer);
}

std::vector<NodeId> Reach::nearest_to(NodeId data) {
  set_consumer(data);
  if (!bound_) return {};
  Nodes nearest = *bound_;
  for (const NodeId node : *bound_) {
    for (const Edge* edge : graph_.edges(node)) nearest.erase(edge->dependency);
  }
  std::vector<NodeId> nodes(nearest.begin(), nearest.end());
  std::sort(nodes.begin(), nodes.end());
  return nodes;
}

void Reach::set_consumer(NodeId consumer) {
  if (std::exchange(consumer_, consumer) == consumer) return;
  behind_.clear();
  bound_.reset();
  const auto readers = readers_.find(consumer);
  if (readers == readers_.end()) return;
  for (const NodeId reader : readers->second) {
    Nodes common;
    for (const NodeId node : graph_.with_dependencies({reader})) {
      if (node != reader && node != consumer && (!bound_ || bound_->contains(node))) common.insert(node);
    }
    bound_ = std::move(common);
  }
}

const Reach::Nodes& Reach::behind(const std::vector<NodeId>& from) {
  const auto [search, is_new] = behind_.try_emplace(from);
  if (is_new) {
    const std::vector<NodeId> nodes = graph_.with_dependencies(from);
    search->second = {nodes.begin(), nodes.end()};
  }
  return search->second;
}

}  // namespace tfreach::ingest
