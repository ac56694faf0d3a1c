#pragma once

#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// When all that a condition reads is known. An expression has the greatest timing of its parts.
enum class Timing : std::uint8_t { plan, unsure, apply };

// Tells that from the plan's unknown values and the declared graph.
class ConditionTimer {
 public:
  ConditionTimer(const Workspace& workspace, const DeclaredGraph& graph);

  Timing timing_of(const hcl::Expr& condition, NodeId owner) const;

 private:
  struct Unknowns {
    bool planned = false;                   // the plan has values for every instance
    std::set<std::string_view> attributes;  // wholly unknown in some instance
    std::set<std::string_view> partly;
  };

  void spread_unknowns(const DeclaredGraph& graph);
  Timing timing_of_attribute(NodeId resource, const hcl::Expr* step) const;
  Timing timing_of_traversal(const hcl::Expr& expr, NodeId owner) const;

  const Workspace& workspace_;
  std::vector<Unknowns> unknowns_;
  std::vector<bool> may_be_unknown_;
};

}  // namespace tfreach::ingest
