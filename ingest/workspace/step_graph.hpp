#pragma once

#include <vector>

#include "schema/address.hpp"
#include "schema/apply_cycle.hpp"
#include "schema/digraph.hpp"

namespace tfreach::ingest {

// What a vertex of Terraform's graph stands for.
struct Step {
  enum class Role {
    object,    // a declared object, one of its stages or one of its instances
    junction,  // hands an order on, as a module's exit does, but is nothing itself
    ignored,   // bookkeeping, shutdown and destruction, whose edges are not dependencies
  };
  Role role = Role::ignored;
  Address address;        // of an object, without keys
  bool expands = false;   // marked `(expand)`, so it was declared and not merely in the state
  bool in_state = false;  // a step for one object of the state: destroying or forgetting it
};

// A graph from Terraform in terms of what its vertices mean.
struct StepGraph {
  std::vector<Step> steps;
  Digraph edges;         // without those of ignored steps, and those that `-draw-cycles` made up
  bool complete = true;  // every dependency of its resources is in it, which is not so for an apply or a destroy
  std::vector<ApplyStep> apply_cycles;  // the loops that pass through a step of destroying
};

}  // namespace tfreach::ingest
