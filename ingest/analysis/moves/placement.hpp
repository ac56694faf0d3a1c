#pragma once

#include <map>
#include <vector>

#include "ingest/analysis/moves/summaries.hpp"

// Which object belongs at which address, judged from the values alone, whatever the `moved` blocks say.
//
// Each slot takes the one object that suits it best (`Fit`). That decision is evidence for others: the slot's
// dependents must hold this object's id, and the ids that this object holds belong at the slots that its slot refers
// to. When only alike objects are left, the least doubtful stay where they are, and the search goes on from them.
//
// Three subnets go from `count` to `for_each`, and the blocks mix up the first and the last:
//
//   object  has zone  is moved to  which wants zone  so the slot takes
//   [0]     a         ["c"]        c                 [2]
//   [1]     b         ["b"]        b                 [1]
//   [2]     c         ["a"]        a                 [0]
//
// Were the subnets configured alike, their dependents would decide: a gateway that refers to ["a"] and holds the id of
// [0] puts [0] there. Either way [0] and [2] each belong where the other arrives, which misplacements.cpp calls
// crossed.
namespace tfreach::ingest::moves {

// How well an object suits a slot.
struct Fit {
  int differences = 0;         // arguments that are not as wanted
  int wrong_dependencies = 0;  // references for which it holds some other object than the one that belongs there
  bool held = false;           // the slot's dependents held this object
  int cosmetic_differences = 0;
  bool same_block = false;
  int likeness = 0;  // of the two addresses; the last resort

  int faults() const { return differences + wrong_dependencies; }
  bool is_perfect() const { return faults() + cosmetic_differences == 0; }
  bool beats(const Fit& other) const;
};

struct Placement {
  // Both by InstanceId, with kNobody for none.
  std::vector<InstanceId> slot_of;
  std::vector<InstanceId> object_at;

  // By slot.
  std::vector<bool> stays_by_default;  // there is no evidence either way
  std::vector<bool> dependent_moves;   // a dependent that has to move itself held its object
  std::vector<bool> disputed;          // a dependent held another object than the one that is placed there
  std::vector<Fit> fit;                // of the object that belongs there
  std::vector<Fit> occupant_fit;       // of the one that the plan has there

  // For an object that has no place, some of the slots that suit it, or that other objects suit as well.
  std::map<InstanceId, std::vector<InstanceId>> candidates;
};

// Where the evidence is even, objects that have moved are doubted before the others.
Placement place_objects(const Workspace& workspace, const Summaries& summaries, const std::vector<bool>& must_stay);

}  // namespace tfreach::ingest::moves
