#pragma once

#include <vector>

#include "ingest/analysis/moves/journeys.hpp"
#include "ingest/analysis/moves/placement.hpp"

namespace tfreach::ingest::moves {

// An object that should be at another address.
struct Relocation {
  InstanceId object;
  Steps target;
  InstanceId slot = kNobody;  // at the target, if anything is declared there
  std::size_t group = 0;      // relocations that only work together
  bool crossed = false;       // a move put it here; otherwise a move is missing
  bool surplus = false;       // nothing wants it: it only makes way, and takes the address that falls vacant
  std::size_t carried = 0;    // where a module instance moves as a whole, the steps of its address below that module
};

struct Misplacements {
  std::vector<Relocation> relocations;
  // Objects that trade arguments or dependents with no move in sight, which may well be meant. With their slots.
  std::map<InstanceId, InstanceId> trades;
  Placement placement;
};

// Keeps of the best placement only what the evidence bears out, so that an honest change is not called a mistake.
Misplacements find_misplacements(const Workspace& workspace, const Profiles& profiles,
                                 const std::vector<Journey>& journeys);

// Where all that has a say in a module instance belongs in another, moves the instance, with all that is in it.
void lift_to_modules(Misplacements& found, const Workspace& workspace, const Profiles& profiles,
                     const std::vector<Journey>& journeys);

}  // namespace tfreach::ingest::moves
