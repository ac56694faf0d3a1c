#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "ingest/analysis/secrets/secrets.hpp"
#include "ingest/language/json.hpp"
#include "ingest/workspace/configuration.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::ingest {

// An instance's attributes, in the shape that `terraform show -json` gives them whatever the input was.
struct InstanceValues {
  Json before;         // as the state has it, or as a data source was read; null if it does not exist yet
  Json after;          // the known part of what is planned; `before` when nothing is; null if it is to go
  Json after_unknown;  // mirrors `after`, with `true` over each unknown part
  std::vector<std::string> sensitive_paths;
  std::vector<std::uint32_t> dependencies;  // the state's closure, as positions in Draft::state_dependencies
};

struct OutputValue {
  Json value;  // as the state has it, which is what other workspaces read; else as planned
  bool sensitive = false;
};

// The result that a plan or state gives for all the conditions of one object.
struct CheckResult {
  Address address;  // with keys; without them where the object was not expanded
  std::string status;
  std::vector<std::string> messages;  // interpolated, so they may hold secrets
};

// One workspace while it is being read: the snapshot so far, and the values and syntax that must not outlive the
// ingest.
class Draft {
 public:
  Snapshot snapshot;
  JsonArena arena;
  Secrets secrets;
  Configuration configuration;
  std::vector<InstanceValues> values;          // one for each of snapshot.instances
  std::map<std::string, Json> variables;       // root variables, from the plan
  std::map<std::string, OutputValue> outputs;  // root outputs
  std::vector<CheckResult> checks;
  // Configuration addresses, which may name no node. They are held once, as a chain of n lists n²/2 of them.
  std::vector<Address> state_dependencies;
  bool keep_values = false;  // `ingest --values`

  // The node with this configuration address, added if it is new.
  NodeId add_node(const Address& address, Origin origin);
  std::optional<NodeId> find_node(const Address& address) const;

  // The instance with this address and deposed key, added with its node if it is new.
  InstanceId add_instance(const Address& address, const std::string& deposed, Origin origin);
  std::optional<InstanceId> find_instance(const Address& address) const;  // the current object

  // Adds the label to the pair's one edge.
  void add_label(NodeId dependent, NodeId dependency, Label label);

  void warn(std::string code, std::string message);

 private:
  std::unordered_map<std::string, NodeId> nodes_;
  std::unordered_map<std::string, InstanceId> instances_;
  std::unordered_map<std::uint64_t, std::size_t> edges_;
};

}  // namespace tfreach::ingest
