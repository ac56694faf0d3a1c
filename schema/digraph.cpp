#include "schema/digraph.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace tfreach {
namespace {

constexpr Vertex kNone = std::numeric_limits<Vertex>::max();

// Tarjan's algorithm. A visited vertex is on the stack for as long as it has no component.
class Tarjan {
 public:
  explicit Tarjan(const Digraph& graph)
      : graph_(graph), index_(graph.size(), kNone), low_(graph.size()), components_{index_} {}

  Components run() && {
    for (Vertex root = 0; root < graph_.size(); ++root) {
      if (index_[root] == kNone) enter(root);
      while (!path_.empty()) step();
    }
    return std::move(components_);
  }

 private:
  struct Frame {
    Vertex vertex;
    std::size_t next_edge;
  };

  void enter(Vertex vertex) {
    index_[vertex] = low_[vertex] = visited_++;
    stack_.push_back(vertex);
    path_.push_back({vertex, 0});
  }

  void step() {
    const Vertex vertex = path_.back().vertex;
    const std::vector<Vertex>& edges = graph_[vertex];
    for (std::size_t& edge = path_.back().next_edge; edge < edges.size();) {
      const Vertex next = edges[edge++];
      if (index_[next] == kNone) return enter(next);
      if (components_.of[next] == kNone) low_[vertex] = std::min(low_[vertex], index_[next]);
    }
    leave(vertex);
  }

  void leave(Vertex vertex) {
    path_.pop_back();
    if (!path_.empty()) low_[path_.back().vertex] = std::min(low_[path_.back().vertex], low_[vertex]);
    if (low_[vertex] != index_[vertex]) return;
    while (components_.of[vertex] == kNone) {
      components_.of[stack_.back()] = components_.count;
      stack_.pop_back();
    }
    ++components_.count;
  }

  const Digraph& graph_;
  std::vector<Vertex> index_;
  std::vector<Vertex> low_;
  Components components_;
  std::vector<Vertex> stack_;
  std::vector<Frame> path_;
  Vertex visited_ = 0;
};

}  // namespace

Components strong_components(const Digraph& graph) { return Tarjan(graph).run(); }

std::vector<int> number_cycles(const Digraph& graph) {
  const Components components = strong_components(graph);
  std::vector<int> by_component(components.count);
  std::vector<int> numbers(graph.size());
  int cycles = 0;
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
    const Vertex component = components.of[vertex];
    const auto inside = [&](Vertex next) { return components.of[next] == component; };
    if (std::none_of(graph[vertex].begin(), graph[vertex].end(), inside)) continue;
    if (by_component[component] == 0) by_component[component] = ++cycles;
    numbers[vertex] = by_component[component];
  }
  return numbers;
}

Digraph condense(const Digraph& graph, const Components& components) {
  Digraph condensed(components.count);
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
    const Vertex component = components.of[vertex];
    for (const Vertex next : graph[vertex]) {
      if (components.of[next] != component) condensed[component].push_back(components.of[next]);
    }
  }
  return condensed;
}

Digraph reversed(const Digraph& graph) {
  Digraph result(graph.size());
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
    for (const Vertex next : graph[vertex]) result[next].push_back(vertex);
  }
  return result;
}

std::vector<Vertex> shortest_path(const Digraph& graph, Vertex from, Vertex to) {
  std::vector<Vertex> via(graph.size(), kNone);
  std::vector<Vertex> queue{from};
  for (std::size_t head = 0; head < queue.size() && via[to] == kNone; ++head) {
    for (const Vertex next : graph[queue[head]]) {
      if (via[next] != kNone) continue;
      via[next] = queue[head];
      queue.push_back(next);
    }
  }
  if (via[to] == kNone) return {};
  std::vector<Vertex> path{to, via[to]};
  while (path.back() != from) path.push_back(via[path.back()]);
  std::reverse(path.begin(), path.end());
  return path;
}

LookThrough::LookThrough(const Digraph& graph, std::vector<bool> transparent)
    : graph_(graph), transparent_(std::move(transparent)), seen_in_(graph.size()) {}

std::vector<Vertex> LookThrough::successors(Vertex from) {
  ++search_;
  std::vector<Vertex> found;
  std::vector<Vertex> queue{from};
  for (std::size_t head = 0; head < queue.size(); ++head) {
    for (const Vertex next : graph_[queue[head]]) {
      if (std::exchange(seen_in_[next], search_) != search_) (transparent_[next] ? queue : found).push_back(next);
    }
  }
  return found;
}

}  // namespace tfreach
