#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "tests/support/workspace.hpp"

namespace tfreach::test {

// How a checkout differs from the revision that was applied. Each concerns one block, picked at random.
enum class Staleness {
  none,
  renamed,        // with no `moved` block
  moved,          // with one
  count_toggled,  // a single instance gains or loses `count`
  block_removed,  // its readers get literals
  block_added,    // and another reads it
  fewer_instances,
  more_instances,
  read_redirected,  // to another producer
  argument_removed,
  argument_added,
  module_missing,
  variables_unset,
  other_defaults,
};
constexpr auto names_of(Staleness) {
  return name_list("none", "renamed", "moved", "count_toggled", "block_removed", "block_added", "fewer_instances",
                   "more_instances", "read_redirected", "argument_removed", "argument_added", "module_missing",
                   "variables_unset", "other_defaults");
}

// `CONSUMER ARGUMENT <- PRODUCER`, with the objects named by their ids, which no move changes.
using ObjectFlows = std::set<std::string>;

// A few `terraform_data` blocks that read each other's ids: directly, or through a local, a module or a variable.
struct RandomWorkspace {
  RandomWorkspace(std::uint32_t seed, Staleness staleness);

  TestWorkspace input;     // the checkout, with the state of what was applied
  ObjectFlows true_flows;  // of what was applied
};

// Those that carry a change, with evidence at least this strong.
ObjectFlows object_flows(const Snapshot& snapshot, Evidence weakest = Evidence::graph);

}  // namespace tfreach::test
