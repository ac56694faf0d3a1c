#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "ingest/read/dot/parser.hpp"
#include "ingest/workspace/step_graph.hpp"

namespace tfreach::ingest {

// `t.a[0] (destroy)`, taken apart.
struct StepName {
  std::optional<Address> address;
  std::string_view suffix;
};

StepName split_step_name(std::string_view name);

// `-draw-cycles` joins the members of a cycle with red edges, in an order that means nothing. But from Terraform 1.11,
// a real edge that coincides with a red one is printed only in red. So this adds to the graph just the red edges that
// the members need in order to reach each other.
void add_needed_red_edges(Digraph& graph, std::vector<DotEdge> red);

Step read_step(std::string_view name);

StepGraph read_steps(const DotGraph& graph);

}  // namespace tfreach::ingest
