#pragma once

#include <optional>
#include <string>
#include <vector>

#include "schema/certainty.hpp"
#include "schema/failure.hpp"
#include "schema/snapshot.hpp"

// What `preview` expects one workspace's plan to show. A file in a Place is relative to the workspace's root.
namespace tfreach {

// Where a predicted change comes from.
struct ChangeSource {
  Place edit;                  // the edited line; empty if it is not known
  std::string edit_workspace;  // whose root that file is relative to
  // The changed object whose attribute brings it; empty where the edit reaches it directly.
  std::string via_workspace;
  std::string via;
  std::string attribute;
};

struct PredictedChange : Change {
  std::optional<Doubt> doubt;
  ChangeSource source;
  std::string old_value;  // JSON, as is the next; empty for a value that is unknown or that the store would not keep
  std::string new_value;
};

struct PredictedInstance {
  Address address;
  std::optional<Address> previous_address;  // where the state has it, if it moves
  Action action;                            // `no_op` if it only moves or is only imported
  bool importing = false;
  bool creates_first = false;
  bool is_pending = false;  // the plan would show it without the edit too
  std::optional<Doubt> doubt;
  ChangeSource source;  // of the action
  std::vector<PredictedChange> changes;
  std::vector<Attribute> planned;          // as Instance::planned, for an object that is created, updated or replaced
  std::vector<std::string> unknown_paths;  // that the edit sets, and that `planned` lacks as their values are not known
};

// A part of a root output that has another value after the apply.
struct PredictedOutput {
  std::string name;
  std::string path;  // as remote state shows it: `outputs.ids[0]`
  Action action;     // create, update or destroy
  std::optional<Doubt> doubt;
  ChangeSource source;
};

struct PredictedFailure {
  std::string address;  // empty for a fault of a whole file
  FailureReason reason = FailureReason::invalid_source;
  std::optional<Doubt> doubt;
  Place place;
  std::string detail;  // what the reason is about, such as the reference or the argument. It never holds a value
  ChangeSource source;
};

// A condition that reads what changes, and that only the real plan or the apply can decide.
struct OpenCondition {
  std::string address;
  ConditionKind kind = ConditionKind::unknown;
  Place place;
};

struct PredictedPlan {
  std::string workspace;
  std::string root;        // within the checkout
  bool is_edited = false;  // its own files differ; otherwise only what it reads from other workspaces does
  std::vector<PredictedInstance> instances;  // in the order of evaluation, with those that go last
  std::vector<PredictedOutput> outputs;
  std::vector<std::string> producers;  // the workspaces that it reads
  std::vector<Address> same_searches;  // the data sources of the base tree that the edit leaves asking for the same
  std::vector<PredictedFailure> failures;
  std::vector<OpenCondition> conditions;
  std::vector<Warning> gaps;  // each with its cure
  std::vector<Move> moves;    // the audit, as in a Snapshot
  std::vector<MoveArgument> move_arguments;
  std::vector<MoveCollateral> move_collateral;
  std::vector<MoveFix> move_fixes;
};

}  // namespace tfreach
