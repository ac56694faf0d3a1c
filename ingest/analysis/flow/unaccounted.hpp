#pragma once

#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// Why the source does not account for something that a plan or a state records.
enum class Mismatch {
  only_in_state,   // the source does not declare the block
  only_in_source,  // the state has no such instance
  other_key,       // the block's `count` or `for_each`, or its module's, does not give the instance's key
  lost_reference,  // the state has a dependency that the source does not
  other_value,     // the argument is recorded with another value, or is not in the source at all
  unset_variable,  // a variable with no value leaves open what the argument reads
  // These two get no warning. The cause of the first has its own, and the second is mostly the provider's choice.
  unresolved,  // the argument reads something that was not evaluated, such as a module that is not installed
  null_value,  // the argument comes to null, and an identifier is recorded
};

// What evaluation leaves to inference besides whole instances, and what there is to warn of.
struct Unaccounted {
  struct Argument {
    InstanceId instance;
    std::string name;  // top-level
    Mismatch why = Mismatch::unresolved;
  };

  std::vector<Argument> arguments;
  std::vector<std::pair<NodeId, Mismatch>> blocks;
};

// How the instances of one block, in one instance of its module, differ from those that the source gives.
struct KeyComparison {
  std::vector<InstanceKey> unrecorded;  // only the source has them
  std::set<InstanceId> strays;          // only the plan or the state does
};

// Also notes the block, if there is anything to warn of.
KeyComparison compare_instance_keys(const Workspace& workspace, NodeId node, const ModulePath& module_instance,
                                    std::span<const InstanceKey> given, Unaccounted& unaccounted);

}  // namespace tfreach::ingest
