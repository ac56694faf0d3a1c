#pragma once

#include <vector>

#include "query/lint/labeled_graph.hpp"

namespace tfreach::query {

struct ReachQuestion {
  Vertex from = 0;
  const std::vector<Vertex>* targets = nullptr;  // not empty
};

// For each question, whether `from` leads to all the targets over the edges that pass the test. One search serves 64
// questions: a search for each took 12 million steps on a chain of 5,000.
std::vector<bool> reach_all(const LabeledGraph& graph, const std::vector<ReachQuestion>& questions,
                            const EdgeTest& follow);

}  // namespace tfreach::query
