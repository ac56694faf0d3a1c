#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/validation/resource_schemas.hpp"
#include "schema/prediction.hpp"

// The checks that validation.cpp runs. Each has a source file of its own.
namespace tfreach::ingest::validation {

struct Fault : PredictedFailure {
  // `terraform plan` finds it after validation, when it has planned what it can.
  bool is_late = false;
  // The block whose coming or going may be the cause, such as the one that a reference misses.
  std::optional<Address> cause;
};

// One tree while it is checked.
struct Checked {
  const Workspace& workspace;
  const DeclaredGraph& graph;
  const std::set<Address>& instances;  // of the resources and data sources
  ResourceSchemas schemas;
  std::optional<Doubt> of_new_syntax;  // set if the workspace is run by a release that may know more than we do
  std::set<Address> blocks_with_instances;
  std::vector<Fault> faults;
  std::set<std::string> unknown_types;

  // Null if there is none. The address may have keys.
  const Declaration* declaration(const Address& address) const {
    const std::optional<NodeId> node = workspace.find_node(without_keys(address));
    return node ? workspace.declaration(*node) : nullptr;
  }
  // Null if the module is not installed.
  const Module* called(const Module& caller, const std::string& name) const {
    const auto child = caller.children.find(name);
    return child != caller.children.end() ? &workspace.configuration.modules[child->second] : nullptr;
  }
  Fault& fail(const std::string& address, FailureReason reason, const Place& place, const std::string& detail,
              std::optional<Doubt> doubt = std::nullopt) {
    return faults.emplace_back(Fault{{address, reason, doubt, place, detail}});
  }
};

inline bool is_repeated(const Declaration& block) { return block.source->count || block.source->for_each; }

void check_files(Checked& tree, const Module& module);
void check_providers(Checked& tree, const Module& module);
void check_refactorings(Checked& tree);
void check_arguments(Checked& tree, const Module& module, const Declaration& block);
void check_references(Checked& tree, const Module& module, const Declaration& block);
// It passes over a cycle with a block that is in a cycle of the base tree too.
void check_cycles(Checked& tree, const Workspace* base, const DeclaredGraph* of_base);

}  // namespace tfreach::ingest::validation
