#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "schema/digraph.hpp"

namespace tfreach {

// How many waves sooner things would be done without some edges.
struct Saving {
  std::size_t overall = 0;    // the whole graph
  std::size_t dependent = 0;  // the vertex that gains most
};

// Puts each counted vertex in the first wave after all that it depends on. The other vertices hand an order on and
// take no time. The members of a cycle share a wave.
class Waves {
 public:
  Waves(const Digraph& graph, std::vector<bool> counted);

  std::size_t count() const { return population_.size() - 1; }

  // The counted vertices of each wave, ascending.
  std::vector<std::vector<Vertex>> list() const;

  // One counted vertex of each wave, each waiting for the one before.
  std::vector<Vertex> critical_path() const;

  // The steps taken when each vertex is `jobs[vertex]` jobs of one step, `parallelism` run at once, and the longest
  // remaining chain goes first.
  std::uint64_t steps(const std::vector<std::uint64_t>& jobs, std::uint64_t parallelism) const;

  // Costs only what moves. Edges inside a cycle are taken to stay.
  Saving saving_without(const std::set<std::pair<Vertex, Vertex>>& edges) const;

 private:
  using Moved = std::unordered_map<Vertex, std::size_t>;

  std::size_t wave_without(Vertex component, const std::set<std::pair<Vertex, Vertex>>& edges,
                           const Moved& moved) const;

  Digraph graph_;
  std::vector<bool> counted_;
  Components components_;
  // By component:
  Digraph members_;
  Digraph dependencies_;
  Digraph dependents_;
  std::vector<std::size_t> cost_;  // 1 if a member is counted
  std::vector<std::size_t> wave_;  // after which it is done, from 1; 0 if it waits for nothing and is not counted

  std::vector<std::size_t> population_;  // by wave: its components
};

}  // namespace tfreach
