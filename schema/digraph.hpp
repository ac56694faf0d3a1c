#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

// Algorithms on directed graphs. They know nothing of Terraform, and none of them recurses.
namespace tfreach {

using Vertex = std::uint32_t;

// For each vertex, those that its edges point to. Edges run from a dependent to its dependency.
using Digraph = std::vector<std::vector<Vertex>>;

// The strongly connected components, numbered from 0 so that no edge leads to a higher number.
struct Components {
  std::vector<Vertex> of;  // by vertex
  Vertex count = 0;
};

Components strong_components(const Digraph& graph);

// For each vertex, the number of the cyclic component that holds it, from 1; 0 outside any cycle.
std::vector<int> number_cycles(const Digraph& graph);

// The graph of the components, without the edges inside one. Parallel edges remain.
Digraph condense(const Digraph& graph, const Components& components);

Digraph reversed(const Digraph& graph);

// `from` and the vertices that it reaches over at most `depth` edges, ascending.
std::vector<Vertex> reachable(const Digraph& graph, Vertex from, std::size_t depth);

// A shortest path of at least one edge, with both ends, so a loop if they are the same. Empty if there is none.
std::vector<Vertex> shortest_path(const Digraph& graph, Vertex from, Vertex to);

// One of the shortest cycles, without repeating its first vertex. Empty if there is none.
std::vector<Vertex> shortest_cycle(const Digraph& graph);

// Looks through some vertices of a graph, to the others behind them.
class LookThrough {
 public:
  LookThrough(const Digraph& graph, std::vector<bool> transparent);

  // The opaque vertices that `from` reaches by way of transparent ones alone, nearest first.
  std::vector<Vertex> successors(Vertex from);

 private:
  const Digraph& graph_;
  std::vector<bool> transparent_;
  std::vector<std::uint32_t> seen_in_;  // the last search that met each vertex
  std::uint32_t search_ = 0;
};

}  // namespace tfreach
