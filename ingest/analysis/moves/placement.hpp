#pragma once

#include <map>
#include <vector>

#include "ingest/analysis/moves/traits.hpp"

// Which object belongs at which address, judged from the values alone.
namespace tfreach::ingest::moves {

// How well an object suits a slot.
struct Fit {
  int differences = 0;  // arguments that are not as wanted
  int broken_ties = 0;  // references for which it holds some other object than the one that belongs there
  bool held = false;    // the slot's dependents held this object
  int cosmetic_differences = 0;
  bool same_block = false;
  int likeness = 0;  // of the two addresses; the last resort

  int faults() const { return differences + broken_ties; }
  bool is_perfect() const { return faults() + cosmetic_differences == 0; }
  bool beats(const Fit& other) const;
};

struct Placement {
  // All by InstanceId, with kNobody for none.
  std::vector<InstanceId> slot_of;
  std::vector<InstanceId> object_at;

  // By slot.
  std::vector<bool> presumed;      // its object stays for want of evidence either way
  std::vector<bool> led;           // a dependent that has to move itself held its object
  std::vector<bool> disputed;      // a dependent held another object than the one that is placed there
  std::vector<Fit> fit;            // of the object that belongs there
  std::vector<Fit> incumbent_fit;  // of the one that is there

  // For an object that has no place, some of the slots that suit it, or that other objects suit as well.
  std::map<InstanceId, std::vector<InstanceId>> candidates;
};

// Where the evidence is even, objects that have `moved` are doubted before the others. The `pinned` stay as they are.
Placement place_objects(const Workspace& workspace, const Profiles& profiles, const std::vector<bool>& moved,
                        const std::vector<bool>& pinned);

}  // namespace tfreach::ingest::moves
