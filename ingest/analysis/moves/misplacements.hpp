#pragma once

#include <map>
#include <vector>

#include "ingest/analysis/moves/placement.hpp"

namespace tfreach::ingest::moves {

// An object that should be at another address.
struct Misplacement {
  InstanceId object;
  Steps target;
  InstanceId slot = kNobody;     // at the target, if anything is declared there
  std::size_t group = 0;         // shared by those that can only be fixed together
  bool crossed = false;          // a move put it here; otherwise a move is missing
  bool unwanted = false;         // no slot wants it: it only makes way, and takes the address that falls vacant
  std::size_t below_module = 0;  // if its module instance moves as a whole, the steps of its address below that module
  int chain = 0;                 // its number in the audit
};

struct Misplacements {
  std::vector<Misplacement> objects;
  std::map<InstanceId, std::size_t> positions;  // in `objects`
  // Objects that swap arguments or dependents with no move in sight, which may well be meant. With their slots.
  std::map<InstanceId, InstanceId> swaps;
  Placement placement;

  void add(Misplacement misplaced) {
    if (positions.try_emplace(misplaced.object, objects.size()).second) objects.push_back(std::move(misplaced));
  }
  const Misplacement* find(InstanceId object) const {
    return positions.contains(object) ? &objects[positions.at(object)] : nullptr;
  }
};

// Keeps of the best placement only what the evidence bears out, so that an honest change is not called a mistake.
Misplacements find_misplacements(const Workspace& workspace, const Summaries& summaries);

// Where all the objects of a module instance belong in another, or would do as well there, moves the instance whole.
void move_whole_modules(Misplacements& found, const Workspace& workspace, const Summaries& summaries);

}  // namespace tfreach::ingest::moves
