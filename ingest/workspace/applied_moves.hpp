#pragma once

#include <map>
#include <optional>
#include <vector>

#include "ingest/workspace/move_statements.hpp"

namespace tfreach::ingest::moves {

// The hops that concern one object, in order. With blocks from a to b, b to c and c to d, and the object at b in the
// state, the first hop is `spent`. A plan lists the object at d and has the other two as `planned`. A state alone lists
// it at b, so they are `unplanned`, and d is its `destination`, to which make_pending_moves takes it.
struct Chain {
  std::vector<Hop> spent;      // may have brought it to where the state has it
  std::vector<Hop> planned;    // the plan takes these, and they end at the instance's address
  std::vector<Hop> unplanned;  // lead on from that address, but no plan takes them
  bool implied = false;        // the last hop is Terraform's own, for a `count` that came or went
  // Where a plan would take it, if none lists it and it can move at all. A move to an occupied address is skipped.
  std::optional<Address> destination;

  // The hops that decide where it ends up.
  const std::vector<Hop>& latest() const { return !planned.empty() ? planned : unplanned.empty() ? spent : unplanned; }
  // Whether it has or gets other keys than it had, so that each instance has a block of its own.
  bool is_rekeyed() const;
};

// A configuration's `moved` blocks, applied to the current managed objects of a state. Of an instance that no plan
// lists, only `address` and `in_state` need be set, so stored addresses can be put through another configuration.
class AppliedMoves {
 public:
  AppliedMoves() = default;
  AppliedMoves(const Configuration& configuration, const ById<InstanceId, RecordedInstance>& instances);

  const Statements& statements() const { return statements_; }
  const Chain& chain(InstanceId instance) const;  // without hops, if nothing moves it

 private:
  Statements statements_;
  std::map<InstanceId, Chain> chains_;
};

// Maps the address of each moved object in the state to the address at which the plan lists it.
std::map<Address, Address> planned_moves(const std::vector<RecordedInstance>& instances);

}  // namespace tfreach::ingest::moves
