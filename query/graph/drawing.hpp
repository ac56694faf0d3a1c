#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/graph/labels.hpp"
#include "query/graph/node_graph.hpp"
#include "query/graph/walk.hpp"

namespace tfreach::query {

struct DrawingRequest {
  Level level = Level::resource;
  std::optional<Subject> subject;  // none for the whole store
  std::vector<Direction> directions;
  std::optional<std::int64_t> depth;
  bool all = false;     // also draw locals, variables, outputs and the rest
  bool reduce = false;  // leave out the edges that a longer path implies
};

struct Drawing {
  struct Box {
    GraphNode node;
    bool in_cycle = false;
    bool is_subject = false;
  };
  struct Arrow {
    Vertex dependent = 0;
    Vertex dependency = 0;
    HopLabels labels;  // as the dependent has them
    bool in_cycle = false;
  };
  std::vector<Box> boxes;  // by workspace and address
  std::vector<Arrow> arrows;
  GraphGaps gaps;

  bool spans_workspaces() const {
    return !boxes.empty() && boxes.front().node.workspace != boxes.back().node.workspace;
  }
};

Drawing draw(Session& session, const DrawingRequest& request);

}  // namespace tfreach::query
