#pragma once

#include <string>

#include "schema/address.hpp"
#include "schema/declared_graph.hpp"
#include "schema/enum_names.hpp"

namespace tfreach {

// What an apply does to an object in one step. A replacement takes two.
enum class ApplyAction { create, update, destroy, destroy_deposed, evaluate, read, forget };
constexpr auto names_of(ApplyAction) {
  return name_list("create", "update", "destroy", "destroy_deposed", "evaluate", "read", "forget");
}

// Why one step of an apply waits for another.
enum class WaitReason {
  reference,              // the source makes it depend on the other
  old_dependency,         // the state records that one depended on the other at the last apply
  replacement,            // the two halves of one replacement
  create_before_destroy,  // which turns the usual order round
  provider,               // a provider's configuration reads the other
  graph,                  // only an apply graph vouches for it
};
constexpr auto names_of(WaitReason) {
  return name_list("reference", "old_dependency", "replacement", "create_before_destroy", "provider", "graph");
}

// One step of a loop in the order of an apply. It waits for the next step of its loop, and the last for the first.
struct ApplyStep {
  int cycle = 0;  // from 1
  Address address;
  ApplyAction action = ApplyAction::create;
  WaitReason reason = WaitReason::reference;
  bool closes = false;  // this wait is the one to take away
  Place place;          // of what makes it wait
  // Where a dependency makes it wait: the next step's object is the dependent, as in the order of destroying.
  bool is_dependency = false;
};

// Why the inputs may not show the true order of an apply.
enum class ApplyDoubt {
  no_dependencies,  // neither a state nor the plan's `prior_state` was read
  no_source,        // nor a graph, so references through locals are missing
  no_raw_state,     // only that says if a deleted object has create_before_destroy, and the answer turns on it
  other_rules,      // the release that made the plan orders such changes in another way
};
constexpr auto names_of(ApplyDoubt) { return name_list("no_dependencies", "no_source", "no_raw_state", "other_rules"); }

// One `-target` of the applies that get round a workspace's loops. An apply without targets follows the last of them.
struct ApplyTarget {
  int apply = 0;  // from 1
  Address address;
};

}  // namespace tfreach
