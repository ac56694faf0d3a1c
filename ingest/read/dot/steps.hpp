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

// Red edges join the members of a cycle in no real order, but from Terraform 1.11 a real edge that coincides with one
// is printed only in red. So those stay without which the members would not all reach each other.
void add_needed_red_edges(Digraph& graph, std::vector<DotEdge> red);

Step read_step(std::string_view name);

StepGraph read_steps(const DotGraph& graph);

}  // namespace tfreach::ingest
