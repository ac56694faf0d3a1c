#pragma once

#include <vector>

#include "ingest/workspace/statements.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest::moves {

// The statements that concern one object.
struct Journey {
  Steps address;
  std::vector<Hop> spent;    // may have brought it to where the state has it
  std::vector<Hop> pending;  // the plan takes these, and they end at `address`
  std::vector<Hop> untaken;  // lead on from `address`, but no plan takes them
  bool implied = false;      // the last pending hop is Terraform's own, for a `count` that came or went

  // Where the state has it.
  const Steps& origin() const { return pending.empty() ? address : pending.front().from; }
  // The hops that decide where it ends up.
  const std::vector<Hop>& latest() const { return !pending.empty() ? pending : untaken.empty() ? spent : untaken; }
  // Whether it has or gets other keys than it had, so that each instance was steered by a block of its own.
  bool is_rekeyed() const;
};

// One for each instance; empty for all but current managed objects.
std::vector<Journey> trace_journeys(const Workspace& workspace, const Statements& statements);

}  // namespace tfreach::ingest::moves
