#pragma once

#include <optional>
#include <vector>

#include "ingest/analysis/apply/planned_apply.hpp"
#include "schema/digraph.hpp"

// The order of an apply, as Terraform up to 1.15 and OpenTofu work it out.
//
// Each block is evaluated after the instances that it uses are made, and each instance is made after its block is
// evaluated. Removing has a step of its own, which the state's dependencies order. Where `b` depends on `a`:
//
//   remove a   waits for   remove b
//   make a     waits for   remove b, and remove a
//   make b     waits for   remove a
//
// Where the object to remove has create_before_destroy, the last two lines turn round: its removal waits instead. These
// rules make no loop while the state and the source agree. They can once the state holds a dependency that the source
// has dropped, since the flag no longer spreads along it, and since the source may now have the opposite one.
namespace tfreach::ingest {

struct OrderVertex {
  std::optional<NodeId> block;           // none for a junction, which lets n steps wait for m with n + m edges
  const ObjectChange* change = nullptr;  // null for the evaluation of the block
  ApplyAction action = ApplyAction::evaluate;
};

struct OrderWait {
  enum class Kind {
    none,           // into or out of a junction, or from an instance to its block
    use,            // `use` says which
    provider,       // a removal needs the provider's configuration
    same_address,   // the halves of a replacement
    as_dependent,   // the state's list of this step's object has the other's block
    as_dependency,  // the other's list has this one's
  };
  Kind kind = Kind::none;
  const BlockUse* use = nullptr;
};

struct ApplyOrder {
  std::vector<OrderVertex> vertices;
  Digraph graph;                              // from each to what it waits for
  std::vector<std::vector<OrderWait>> waits;  // the reason for each of those edges
};

// For these changes of the plan's objects. The result points into both arguments.
ApplyOrder order_apply(const PlannedApply& plan, const ObjectChanges& changes);

// The number of changes' steps that lie on a loop.
std::size_t count_steps_in_loops(const ApplyOrder& order);

}  // namespace tfreach::ingest
