#include "schema/reduction.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <utility>

namespace tfreach {
namespace {

constexpr Vertex kNoVertex = std::numeric_limits<Vertex>::max();

// Bounds the memory of the reachability sets to 512 bytes a vertex.
constexpr std::size_t kTargetsPerPass = 4096;

Digraph joined(Digraph graph, const std::vector<Proposal>& proposals) {
  for (const auto& [from, to] : proposals) graph[from].insert(graph[from].end(), to.begin(), to.end());
  return graph;
}

void mark_reachable(const Digraph& graph, Vertex from, std::vector<Vertex>& marks, Vertex mark) {
  std::vector<Vertex> stack{from};
  marks[from] = mark;
  while (!stack.empty()) {
    const Vertex vertex = stack.back();
    stack.pop_back();
    for (const Vertex next : graph[vertex]) {
      if (std::exchange(marks[next], mark) != mark) stack.push_back(next);
    }
  }
}

// A set of bits that takes no memory while it is empty, as most are.
class Bits {
 public:
  bool has(std::size_t bit) const { return bit / 64 < words_.size() && (words_[bit / 64] >> bit % 64 & 1U) != 0; }

  void add(std::size_t bit) {
    if (bit / 64 >= words_.size()) words_.resize(bit / 64 + 1);
    words_[bit / 64] |= std::uint64_t{1} << bit % 64;
  }

  void add(const Bits& other) {
    if (other.words_.size() > words_.size()) words_.resize(other.words_.size());
    for (std::size_t word = 0; word < other.words_.size(); ++word) words_[word] |= other.words_[word];
  }

 private:
  std::vector<std::uint64_t> words_;
};

// Removes the edges to `targets` that a longer path implies. Every edge of `dag` leads to a lower vertex, and each
// list descends, so whatever could imply an edge has been met before it.
void reduce_towards(Digraph& dag, const std::vector<Vertex>& targets) {
  std::vector<Vertex> bit_of(dag.size(), kNoVertex);
  for (Vertex bit = 0; bit < targets.size(); ++bit) bit_of[targets[bit]] = bit;
  std::vector<Bits> reached(dag.size());
  for (Vertex vertex = targets.front(); vertex < dag.size(); ++vertex) {
    std::size_t kept = 0;
    for (const Vertex next : dag[vertex]) {
      if (bit_of[next] != kNoVertex) {
        if (reached[vertex].has(bit_of[next])) continue;
        reached[vertex].add(bit_of[next]);
      }
      reached[vertex].add(reached[next]);
      dag[vertex][kept++] = next;
    }
    dag[vertex].resize(kept);
  }
}

// An edge can be implied only if its start has another way out and its end another way in.
std::vector<Vertex> targets_in_doubt(const Digraph& dag, const Components& components,
                                     const std::vector<Proposal>& proposals) {
  std::vector<Vertex> ways_in(dag.size());
  for (const std::vector<Vertex>& edges : dag) {
    for (const Vertex next : edges) ++ways_in[next];
  }
  std::vector<bool> in_doubt(dag.size());
  for (const auto& [from, to] : proposals) {
    if (dag[components.of[from]].size() < 2) continue;
    for (const Vertex next : to) in_doubt[components.of[next]] = ways_in[components.of[next]] > 1;
  }
  std::vector<Vertex> targets;
  for (Vertex vertex = 0; vertex < dag.size(); ++vertex) {
    if (in_doubt[vertex]) targets.push_back(vertex);
  }
  return targets;
}

// Leaves one proposed edge for each pair of components that the graph does not join directly.
void drop_parallel(const Digraph& graph, const Components& components, std::vector<Proposal>& proposals) {
  const Digraph given = condense(graph, components);
  std::vector<std::vector<Proposal*>> by_component(components.count);
  for (Proposal& proposal : proposals) by_component[components.of[proposal.from]].push_back(&proposal);
  std::vector<Vertex> joined_to(components.count, kNoVertex);
  for (Vertex component = 0; component < components.count; ++component) {
    joined_to[component] = component;
    for (const Vertex next : given[component]) joined_to[next] = component;
    const auto repeats = [&](Vertex next) {
      return std::exchange(joined_to[components.of[next]], component) == component;
    };
    for (Proposal* proposal : by_component[component]) std::erase_if(proposal->to, repeats);
  }
}

}  // namespace

void drop_cycle_makers(const Digraph& graph, std::vector<Proposal>& proposals) {
  // Only an edge inside a component of the whole can be on a cycle, and the cycle stays inside that component.
  const Components whole = strong_components(joined(graph, proposals));
  Digraph dependents(graph.size());
  const auto accept = [&](Vertex from, const std::vector<Vertex>& to) {
    for (const Vertex next : to) {
      if (whole.of[next] == whole.of[from]) dependents[next].push_back(from);
    }
  };
  for (Vertex vertex = 0; vertex < graph.size(); ++vertex) accept(vertex, graph[vertex]);

  std::vector<Vertex> marks(graph.size(), kNoVertex);
  for (Vertex turn = 0; turn < proposals.size(); ++turn) {
    Proposal& proposal = proposals[turn];
    mark_reachable(dependents, proposal.from, marks, turn);
    std::erase_if(proposal.to, [&](Vertex next) { return marks[next] == turn; });
    accept(proposal.from, proposal.to);
  }
}

void drop_implied(const Digraph& graph, std::vector<Proposal>& proposals) {
  const Components components = strong_components(joined(graph, proposals));
  drop_parallel(graph, components, proposals);
  Digraph dag = condense(joined(graph, proposals), components);
  for (std::vector<Vertex>& edges : dag) std::sort(edges.begin(), edges.end(), std::greater<>());

  const std::vector<Vertex> targets = targets_in_doubt(dag, components, proposals);
  for (auto first = targets.begin(); first != targets.end();) {
    const auto last = first + std::min<std::ptrdiff_t>(kTargetsPerPass, targets.end() - first);
    reduce_towards(dag, {first, last});
    first = last;
  }
  for (Proposal& proposal : proposals) {
    const std::vector<Vertex>& left = dag[components.of[proposal.from]];
    std::erase_if(proposal.to, [&](Vertex next) {
      return !std::binary_search(left.begin(), left.end(), components.of[next], std::greater<>());
    });
  }
}

}  // namespace tfreach
