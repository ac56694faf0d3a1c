#include "schema/short_loops.hpp"

#include <algorithm>
#include <utility>

namespace tfreach {
namespace {

constexpr int kMaxLoopStarts = 16;

}  // namespace

std::vector<std::vector<Vertex>> short_loops_through(const Digraph& graph, const std::vector<bool>& marked) {
  const std::vector<int> cycles = number_cycles(graph);
  std::vector<std::vector<Vertex>> components;
  std::vector<Vertex> position(graph.size());  // within its component
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) {
    if (cycles[vertex] == 0) continue;
    components.resize(std::max<std::size_t>(components.size(), cycles[vertex]));
    position[vertex] = static_cast<Vertex>(components[cycles[vertex] - 1].size());
    components[cycles[vertex] - 1].push_back(vertex);
  }
  std::vector<std::vector<Vertex>> loops;
  for (const std::vector<Vertex>& members : components) {
    Digraph inside(members.size());
    for (const Vertex member : members) {
      for (const Vertex next : graph[member]) {
        if (cycles[next] == cycles[member]) inside[position[member]].push_back(position[next]);
      }
    }
    std::vector<Vertex> best;
    int starts = 0;
    for (Vertex start = 0; start < members.size() && starts < kMaxLoopStarts; ++start) {
      if (!marked[members[start]]) continue;
      ++starts;
      std::vector<Vertex> loop = shortest_path(inside, start, start);
      if (best.empty() || loop.size() < best.size()) best = std::move(loop);
    }
    if (best.empty()) continue;
    best.pop_back();
    for (Vertex& vertex : best) vertex = members[vertex];
    loops.push_back(std::move(best));
  }
  return loops;
}

}  // namespace tfreach
