#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "query/graph/apply_cycles.hpp"
#include "query/graph/gaps.hpp"
#include "query/graph/labels.hpp"
#include "query/graph/node_graph.hpp"
#include "query/subject.hpp"

namespace tfreach::query {

// How hard it is to do without an edge, by what it feeds. The easiest is first.
enum class Effort { depends_on, annotation, condition, trigger, argument, expansion, impossible };

// The edge of a loop that is easiest to remove.
struct Cut {
  std::size_t hop = 0;  // from loop[hop] to the next
  Effort effort = Effort::argument;
  bool breaks_all = false;  // no other loop remains among the members
};

struct Cycle {
  NodeGraph members;              // a strongly connected component
  std::vector<Vertex> loop;       // a shortest one; the last depends on the first
  std::vector<HopLabels> labels;  // of the edge that leaves each vertex of the loop
  std::optional<Cut> cut;         // none where no edge has a label to judge by
};

struct Cycles {
  std::vector<Cycle> blocks;      // inside one workspace, then across several
  std::vector<Cycle> workspaces;  // workspaces that wait for each other, whether or not their blocks do
  std::vector<ApplyLoops> at_apply;
  GraphGaps gaps;
};

// With a subject, only the cycles through it.
Cycles find_cycles(Session& session, const std::optional<Subject>& subject);

}  // namespace tfreach::query
