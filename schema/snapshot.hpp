#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "schema/apply_cycle.hpp"
#include "schema/argument_checks.hpp"
#include "schema/condition.hpp"
#include "schema/declared_graph.hpp"
#include "schema/flow.hpp"
#include "schema/instance.hpp"
#include "schema/kept.hpp"
#include "schema/link.hpp"
#include "schema/module_call.hpp"
#include "schema/move.hpp"
#include "schema/search.hpp"
#include "schema/time.hpp"
#include "schema/used_provider.hpp"

namespace tfreach {

// Something that answers about this workspace cannot know. query/gaps.cpp says which questions each code bears on.
struct Warning {
  std::string code;  // stable, for programs: `partial-plan`, `source-error`
  std::string message;
  std::vector<NodeId> nodes;  // the blocks that it concerns; empty for the whole workspace
};

// Which inputs a workspace came from, and what they say of themselves.
struct Provenance {
  std::optional<Timestamp> captured_at;  // the plan's own timestamp
  std::string terraform_version;
  std::string required_version;         // the constraints of all modules on Terraform, joined by commas
  std::vector<UsedProvider> providers;  // in the order of their sources
  std::vector<Origin> inputs;           // sorted
  std::string root;                     // its root module's path in the checkout; empty without source
  std::string owner;
  std::string repository;                   // of the checkout
  std::vector<std::string> backend_config;  // these three say how the root module is run, if a checkout defines it
  std::vector<std::string> named_var_files;
  std::string cli_workspace;
  std::string lineage;
  std::optional<std::int64_t> serial;
  bool errored = false;
  bool complete = true;
  bool empty_state = false;  // its only plan or state is the document that Terraform prints when it finds no state
};

// All that one ingest learned about one workspace. It holds no secret.
struct Snapshot : Provenance {
  std::string workspace;
  std::string backend;  // where its state lives, without credentials; empty when unknown
  Kept kept = Kept::identifiers;

  std::vector<Node> nodes;
  std::vector<Argument> arguments;
  std::vector<Edge> edges;  // one for each pair
  std::vector<ModuleCall> module_calls;
  std::vector<Instance> instances;
  std::vector<ApplyStep> apply_cycles;
  std::vector<ApplyTarget> apply_targets;
  std::optional<ApplyDoubt> apply_doubt;
  std::vector<OutputChange> output_changes;
  std::vector<std::string> wide_values;  // their names, which no address can have
  std::vector<Flow> flows;
  std::vector<Switch> switches;
  std::optional<ArgumentChecks> argument_checks;  // where there are both source and instances
  std::vector<Move> moves;
  std::vector<MoveArgument> move_arguments;
  std::vector<MoveCollateral> move_collateral;
  std::vector<MoveFix> move_fixes;  // in the order in which to take them
  std::vector<ImportOrRemoval> imports_and_removals;
  std::vector<Condition> conditions;
  std::vector<ProducerKey> producer_keys;
  std::vector<ConsumerKey> consumer_keys;
  std::vector<UnreadReader> unread_readers;
  std::vector<SearchTerm> search_terms;
  std::vector<Warning> warnings;
  std::vector<Observation> observations;
};

bool has_input(const Provenance& provenance, Origin origin);

}  // namespace tfreach
