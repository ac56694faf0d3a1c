#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/workspace/workspace.hpp"
#include "schema/apply_cycle.hpp"
#include "schema/digraph.hpp"

namespace tfreach::ingest {

// An edge of the configuration as it is now.
struct BlockUse {
  NodeId block;
  InstanceKey key;  // of the one instance that is named, as in `t.a[0].id`
  bool is_trigger = false;
  Place place;
};

struct ApplyBlock {
  Address address;
  bool is_declared = true;
  bool create_before_destroy = false;  // as declared, before it spreads
  std::optional<NodeId> provider;      // its configuration
  Place place;
  std::vector<BlockUse> uses;
};

// An instance, or a deposed object.
struct ApplyObject {
  Address address;
  NodeId block;
  std::vector<NodeId> recorded;  // the dependencies that the state lists
  // Whether all that its block now depends on counts as well. That is so for an object that is not in the state yet.
  // A plan's `prior_state` has both lists merged already, so set this where the actions are only predicted.
  bool adds_current = false;
};

// What the apply does to one object. A replacement has both halves.
struct ObjectChange {
  std::size_t object = 0;              // a position in PlannedApply::objects
  std::optional<ApplyAction> makes;    // create, update, read, or evaluate for conditions alone
  std::optional<ApplyAction> removes;  // destroy, destroy_deposed or forget
  bool create_before_destroy = false;  // as it holds for this change: spread, or recorded in the state
  bool is_guess = false;               // no input says what `create_before_destroy` is
};

using ObjectChanges = std::vector<ObjectChange>;

// All that the order of an apply depends on.
struct PlannedApply {
  ById<NodeId, ApplyBlock> blocks;
  std::vector<ApplyObject> objects;
  ObjectChanges changes;

  Digraph uses() const;
  NodeId block_of(const ObjectChange& change) const { return objects[change.object].block; }
};

// The blocks of a workspace, with no object yet.
ById<NodeId, ApplyBlock> apply_blocks(const Workspace& workspace, const DeclaredGraph& graph);

// Those, and what the workspace's plan does.
PlannedApply planned_apply(const Workspace& workspace, const DeclaredGraph& graph);

}  // namespace tfreach::ingest
