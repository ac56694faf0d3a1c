#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "ingest/language/data_files.hpp"
#include "ingest/language/json.hpp"
#include "ingest/language/object_values.hpp"
#include "ingest/workspace/applied_moves.hpp"
#include "ingest/workspace/configuration.hpp"
#include "ingest/workspace/dependency.hpp"
#include "ingest/workspace/step_graph.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::ingest {

// An instance's attributes, in the shape that `terraform show -json` gives them whatever the input was.
struct InstanceValues : ObjectValues {
  std::vector<std::string> sensitive_paths;  // sorted
  std::vector<std::uint32_t> dependencies;   // the state's closure, as positions in Workspace::state_dependencies
  std::string provider_configuration;        // as a raw state names it, with its module and alias
  // Where a refresh found drift, the object as the state had it and as it was found; the second is null if it is gone.
  Json before_refresh;
  Json after_refresh;
  std::vector<std::string> sensitive_before_refresh;  // sorted paths
};

struct OutputValue {
  Json value;  // as the state has it, which is what other workspaces read; else as planned
  bool sensitive = false;
};

// Where the value of a root variable comes from. Only a plan records what Terraform was given: `-var`, `-var-file` or
// the environment may have overridden a var file or a default.
struct VariableOrigin {
  enum class Kind { plan, var_file, default_value, input };  // `input` is from Terragrunt
  Kind kind = Kind::plan;
  Place place;                    // of the assignment in the var file, or of the variable that has the default
  Json unknown;                   // for a value that is known in part: mirrors it, with `true` over each other part
  std::uint64_t fingerprint = 0;  // of what computes those parts, so that two trees can be compared
};

// A value that a plan or a state marks as sensitive, and what marks it.
struct MarkedValue {
  Json value;
  Address origin;      // a variable, an output, or an instance
  AttributePath path;  // of the mark, within the origin's value
};

// A reader's warning. That of a syntax error is shown with an excerpt of the line, once the secrets are known.
struct ReadWarning : Warning {
  std::shared_ptr<const FaultyLine> line;
};

// The result that a plan or state gives for all the conditions of one object.
struct CheckResult {
  Address address;  // with keys; without them where the object was not expanded
  ConditionStatus status = ConditionStatus::unknown;
  std::vector<std::string> messages;  // interpolated, so they may hold secrets
};

// Something that a configuration declares, or once declared: a resource, a variable, a local, a module call and so on.
// Each becomes a node of the declared graph.
struct Block {
  Address address;  // without keys
  Origin origin = Origin::plan;
  const Declaration* declaration = nullptr;  // null if only a reference, a state or a graph names it
  std::size_t module = 0;                    // of its declaration, as a position in Configuration::modules
  bool is_declared = false;                  // as far as is known, and not merely left in the state
  bool has_conditions = false;
  std::vector<InstanceId> instances;  // the current objects that the plan keeps, in the order of their addresses
};

// All that the inputs say of one workspace: its configuration, its recorded values, and one index of its blocks and
// instances. The readers fill it. Every analysis takes it as const, and it ends with the ingest, as it holds secrets.
class Workspace : public Provenance {
 public:
  std::string name;
  JsonArena arena;
  Configuration configuration;
  std::shared_ptr<DataFiles> data_files;      // which are read only as evaluation asks for them; null without source
  Configuration planned_configuration;        // the plan's own, once the source has taken its place
  std::vector<ParsedModule> rejected_source;  // if any of it has an error. It can still name secrets
  std::vector<SourceFile> var_files;          // that parse. A value that another overrides can be a secret too
  ById<NodeId, Block> blocks;
  ById<InstanceId, RecordedInstance> instances;
  ById<InstanceId, InstanceValues> values;
  moves::AppliedMoves moves;
  std::map<std::string, Json> variables;                   // root variables, from the plan, or else from var files
  std::map<std::string, VariableOrigin> variable_origins;  // of the root variables whose value is known or assumed
  std::optional<std::string> terraform_workspace;          // `terraform.workspace`, where an input says it
  std::map<std::string, OutputValue> outputs;              // root outputs
  std::optional<ModuleCall> unit_source;                   // of a Terragrunt unit that has a `terraform.source`
  // In a preview, a fingerprint of each part of a unit's configuration that matters and cannot be evaluated, so that an
  // edit of it is noticed. The text names the part for a message: "the backend's `key`".
  std::set<std::pair<std::string, std::uint64_t>> unevaluated_parts;
  std::vector<Dependency> dependencies;
  bool may_be_unit = false;  // the estate has a graph of Terragrunt's, so any variable may be another unit's output
  std::vector<MarkedValue> marked_values;
  std::vector<OutputChange> output_changes;
  std::vector<CheckResult> checks;
  std::vector<StepGraph> graphs;  // from `terraform graph`
  // What the state's objects depend on: addresses without keys, which may name no block. Each is held once, since a
  // state lists indirect dependencies too, so that a chain of n objects has n²/2 entries.
  std::vector<Address> state_dependencies;
  // The objects come from a state or a plan's `prior_state`, so an empty list of dependencies means that there are
  // none.
  bool has_state_objects = false;
  // The saved plan gave create_before_destroy for what is deleted. Otherwise only a raw state, with its serial, does.
  bool has_saved_flags = false;
  std::vector<ReadWarning> warnings;

  std::optional<NodeId> find_node(const Address& address) const;
  std::optional<InstanceId> find_instance(const Address& address) const;  // the current object
  const Address& address(NodeId node) const { return blocks[node].address; }
  const Declaration* declaration(NodeId node) const { return blocks[node].declaration; }
  const BlockArgument* argument(NodeId node, std::string_view argument_name) const;
  std::span<const InstanceId> instances_of(NodeId node) const { return blocks[node].instances; }
  std::span<const InstanceId> instances_of(NodeId node, const ModulePath& module_instance) const;
  // Where the state has an instance. Its own address is where the `moved` blocks take it.
  const Address& state_address(InstanceId id) const;

  // For the readers. The first two add only what is new.
  NodeId add_node(const Address& address, Origin origin);
  InstanceId add_instance(const Address& address, const std::string& deposed, Origin origin);
  void move_instance(InstanceId id, const Address& destination);
  void warn(std::string code, std::string message, std::vector<NodeId> nodes = {}) {
    warnings.push_back({{std::move(code), std::move(message), std::move(nodes)}});
  }

 private:
  std::unordered_map<std::string, NodeId> node_ids_;
  std::unordered_map<std::string, InstanceId> instance_ids_;
};

}  // namespace tfreach::ingest
