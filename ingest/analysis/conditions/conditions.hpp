#pragma once

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/secrets/secrets.hpp"

namespace tfreach::ingest {

// Each condition of the source, with its result from the plan or the state; and the results that have no source.
std::vector<Condition> join_conditions(const Workspace& workspace, const Secrets& secrets, const DeclaredGraph& graph);

}  // namespace tfreach::ingest
