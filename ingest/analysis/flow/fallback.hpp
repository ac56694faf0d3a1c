#pragma once

#include <vector>

#include "ingest/analysis/flow/evaluation.hpp"
#include "ingest/analysis/flow/value_index.hpp"

// The rule that more input never loses an effect. Source, plan, graph and state are witnesses to one workspace, and the
// source may be the one that is wrong: a checkout is often ahead of its state, or behind it. So whatever the source
// does not account for is inferred twice: from the references that the source does have, and as if there were no
// source. The second is the very inference that the other inputs get alone, so nothing that they would show is lost.
//
// Say `aws_subnet.old` has been renamed to `new` with no `moved` block, and the state is from before. A server's
// `subnet_id` reads `new`, which has no instance, so evaluation finds no flow. But the state has the server depend on
// `old`, whose id it holds. That flow is added. The server's other arguments stay as they were evaluated.
namespace tfreach::ingest {

struct Fallback {
  bool has_inferred = false;
  std::vector<Edge> edges;  // the state's dependencies that the source lacks
  std::vector<Warning> warnings;
};

// Adds to the sink the flows of all that `evaluated` leaves open, and of nothing else.
Fallback fall_back_to_inference(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                                const Evaluated& evaluated, ValueIndex& index, FlowSink& sink);

}  // namespace tfreach::ingest
