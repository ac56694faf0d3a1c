#include "schema/digraph.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>

namespace tfreach {
namespace {

constexpr Vertex kUnvisited = std::numeric_limits<Vertex>::max();

// Tarjan's algorithm. A visited vertex is on the stack for as long as it has no component.
class Tarjan {
 public:
  explicit Tarjan(const Digraph& graph)
      : graph_(graph), index_(graph.size(), kUnvisited), low_(graph.size()), components_{index_} {}

  Components run() && {
    for (Vertex root = 0; root < graph_.size(); ++root) {
      if (index_[root] == kUnvisited) enter(root);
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
      if (index_[next] == kUnvisited) return enter(next);
      if (components_.of[next] == kUnvisited) low_[vertex] = std::min(low_[vertex], index_[next]);
    }
    leave(vertex);
  }

  void leave(Vertex vertex) {
    path_.pop_back();
    if (!path_.empty()) low_[path_.back().vertex] = std::min(low_[path_.back().vertex], low_[vertex]);
    if (low_[vertex] != index_[vertex]) return;
    while (components_.of[vertex] == kUnvisited) {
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

// Searches from one vertex after another for a loop shorter than the best. A vertex that has been searched from is
// removed, and with it all that nothing else leads to, so a long ring costs one search and not one for each member.
class CycleSearch {
 public:
  explicit CycleSearch(const Digraph& graph)
      : graph_(graph), ways_in_(graph.size()), removed_(graph.size()), seen_from_(graph.size(), kUnvisited) {
    for (const std::vector<Vertex>& edges : graph) {
      for (const Vertex next : edges) ++ways_in_[next];
    }
  }

  std::vector<Vertex> run() && {
    std::vector<Vertex> starts(graph_.size());
    std::iota(starts.begin(), starts.end(), 0);
    const auto degree = [&](Vertex vertex) { return ways_in_[vertex] + graph_[vertex].size(); };
    std::stable_sort(starts.begin(), starts.end(), [&](Vertex a, Vertex b) { return degree(a) > degree(b); });
    for (const Vertex start : starts) {
      if (removed_[start]) continue;
      search(start);
      remove(start);
    }
    return std::move(best_);
  }

 private:
  struct Visit {
    Vertex vertex;
    std::size_t previous;  // its position in the queue
    std::size_t length;    // of a loop that would close from here
  };

  void search(Vertex start) {
    std::vector<Visit> queue{{start, 0, 1}};
    for (std::size_t head = 0; head < queue.size() && (best_.empty() || queue[head].length < best_.size()); ++head) {
      for (const Vertex next : graph_[queue[head].vertex]) {
        if (next == start) {
          best_.resize(queue[head].length);
          for (std::size_t at = head, left = best_.size(); left > 0; at = queue[at].previous) {
            best_[--left] = queue[at].vertex;
          }
          return;
        }
        if (removed_[next] || std::exchange(seen_from_[next], start) == start) continue;
        queue.push_back({next, head, queue[head].length + 1});
      }
    }
  }

  void remove(Vertex start) {
    std::vector<Vertex> stack{start};
    removed_[start] = true;
    while (!stack.empty()) {
      const Vertex vertex = stack.back();
      stack.pop_back();
      for (const Vertex next : graph_[vertex]) {
        if (--ways_in_[next] > 0 || removed_[next]) continue;
        removed_[next] = true;
        stack.push_back(next);
      }
    }
  }

  const Digraph& graph_;
  std::vector<std::size_t> ways_in_;
  std::vector<bool> removed_;
  std::vector<Vertex> seen_from_;
  std::vector<Vertex> best_;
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

std::vector<Vertex> reachable(const Digraph& graph, Vertex from, std::size_t depth) {
  std::vector<Vertex> distance(graph.size(), kUnvisited);
  std::vector<Vertex> queue{from};
  distance[from] = 0;
  for (std::size_t head = 0; head < queue.size() && distance[queue[head]] < depth; ++head) {
    for (const Vertex next : graph[queue[head]]) {
      if (distance[next] != kUnvisited) continue;
      distance[next] = distance[queue[head]] + 1;
      queue.push_back(next);
    }
  }
  std::sort(queue.begin(), queue.end());
  return queue;
}

std::vector<Vertex> shortest_path(const Digraph& graph, Vertex from, Vertex to) {
  std::vector<Vertex> via(graph.size(), kUnvisited);
  std::vector<Vertex> queue{from};
  for (std::size_t head = 0; head < queue.size() && via[to] == kUnvisited; ++head) {
    for (const Vertex next : graph[queue[head]]) {
      if (via[next] != kUnvisited) continue;
      via[next] = queue[head];
      queue.push_back(next);
    }
  }
  if (via[to] == kUnvisited) return {};
  std::vector<Vertex> path{to, via[to]};
  while (path.back() != from) path.push_back(via[path.back()]);
  std::reverse(path.begin(), path.end());
  return path;
}

std::vector<Vertex> shortest_cycle(const Digraph& graph) { return CycleSearch(graph).run(); }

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
