#pragma once

#include <vector>

#include "schema/digraph.hpp"

namespace tfreach {

// For each cyclic component that holds a marked vertex, a loop that starts at one, without repeating it. It is the
// shortest through the first few of them, so all this takes linear time where `shortest_cycle` may not.
std::vector<std::vector<Vertex>> short_loops_through(const Digraph& graph, const std::vector<bool>& marked);

}  // namespace tfreach
