#include "ingest/analysis/analyse.hpp"

#include "ingest/analysis/apply/apply_cycles.hpp"
#include "ingest/analysis/conditions/conditions.hpp"
#include "ingest/analysis/flow/switches.hpp"
#include "ingest/analysis/flow/trace_flows.hpp"
#include "ingest/analysis/links/links.hpp"
#include "ingest/analysis/moves/audit.hpp"
#include "ingest/analysis/providers/locations.hpp"
#include "ingest/analysis/providers/observations.hpp"
#include "ingest/analysis/providers/requirements.hpp"
#include "ingest/analysis/secrets/excerpt.hpp"
#include "ingest/analysis/secrets/expression_texts.hpp"
#include "ingest/analysis/secrets/module_sources.hpp"
#include "ingest/analysis/secrets/scrub.hpp"
#include "ingest/analysis/values/drift.hpp"
#include "ingest/analysis/values/settings.hpp"
#include "ingest/analysis/values/tags.hpp"

namespace tfreach::ingest {
namespace {

// What the stages found.
struct Findings {
  const Requirements& requirements;
  const DeclaredGraph& graph;
  std::vector<Condition> conditions;
  StoredValues stored;
  ValueFlow flow;
  LinkKeys links;
  MoveAudit moves;
  std::vector<ImportOrRemoval> imports_and_removals;
  std::vector<Switch> switches;
};

// A checkout may be ahead of its state, and a mark in either counts.
std::optional<bool> is_sensitive_output(const Block& output, const Workspace& workspace) {
  const auto recorded = workspace.outputs.find(output.address.name);
  const bool is_recorded = recorded != workspace.outputs.end();
  if (!is_recorded && output.declaration == nullptr) return std::nullopt;
  return (is_recorded && recorded->second.sensitive) ||
         (output.declaration != nullptr && output.declaration->sensitive);
}

void add_blocks(Snapshot& snapshot, const Workspace& workspace, const DeclaredGraph& graph) {
  const std::vector<int> cycles = number_cycles(graph.digraph());
  for (NodeId id{}; id < workspace.blocks.size(); ++id) {
    const Block& block = workspace.blocks[id];
    Node& node = snapshot.nodes.emplace_back(Node{block.address, block.origin, {}, cycles[id]});
    if (block.address.kind != NodeKind::resource) node.create_before_destroy = node.prevent_destroy = false;
    if (block.address.kind == NodeKind::output && block.address.module.empty())
      node.sensitive = is_sensitive_output(block, workspace);
    if (block.declaration == nullptr) continue;
    node.place = block.declaration->place;
    if (const auto& source = block.declaration->source) {
      node.create_before_destroy = source->create_before_destroy;
      node.prevent_destroy = source->prevent_destroy;
    }
  }
  for (const Dependency& dependency : workspace.dependencies) snapshot.nodes[dependency.node].place = dependency.place;
}

// Terraform forces `create_before_destroy` on all that such a resource depends on.
void spread_create_before_destroy(Snapshot& snapshot, const Workspace& workspace, const DeclaredGraph& graph) {
  std::vector<NodeId> declared;
  for (NodeId node{}; node < snapshot.nodes.size(); ++node) {
    if (snapshot.nodes[node].create_before_destroy.value_or(false)) declared.push_back(node);
  }
  for (const NodeId node : graph.with_dependencies(std::move(declared))) {
    if (workspace.address(node).kind != NodeKind::resource) continue;
    for (const InstanceId id : workspace.instances_of(node)) snapshot.instances[id].create_before_destroy = true;
  }
}

// What people query of each instance. It goes by the attributes that the snapshot has.
void describe_instances(Snapshot& snapshot, const Workspace& workspace, const Secrets& secrets, const Findings& found) {
  SettingReader reader(workspace, found.requirements.facts, secrets);
  ById<InstanceId, Location> locations = find_locations(workspace, found.flow.provider_arguments);
  for (InstanceId id{}; id < snapshot.instances.size(); ++id) {
    Instance& instance = snapshot.instances[id];
    const InstanceValues& values = workspace.values[id];
    instance.settings = reader.settings(id, values.known(), instance.attributes);
    if (instance.address.kind != NodeKind::resource || !instance.deposed.empty()) continue;
    instance.naming_settings = reader.naming_settings(id, values.known(), instance.attributes);
    instance.tags = merge_tags(values, instance.attributes, secrets);
    instance.account = std::move(locations[id].account);
    instance.region = std::move(locations[id].region);
  }
}

Snapshot snapshot_of(const Workspace& workspace, const Secrets& secrets, Findings found) {
  Snapshot snapshot{workspace, workspace.name, std::move(found.links.backend), secrets.kept};
  add_blocks(snapshot, workspace, found.graph);
  for (NodeId id{}; id < snapshot.nodes.size(); ++id) snapshot.nodes[id].requirement = found.requirements.of_blocks[id];
  for (const NodeId node : found.flow.protected_nodes) snapshot.nodes[node].prevent_destroy = true;
  snapshot.arguments = write_arguments(workspace, secrets);
  snapshot.module_calls = write_module_calls(workspace);
  snapshot.edges = found.graph.edges();
  snapshot.edges.insert(snapshot.edges.end(), found.flow.edges.begin(), found.flow.edges.end());
  snapshot.instances.reserve(workspace.instances.size());
  for (InstanceId id{}; id < workspace.instances.size(); ++id) {
    Instance& instance = snapshot.instances.emplace_back(Instance{workspace.instances[id]});
    instance.cloud_id = std::move(found.stored.cloud_ids[id]);
    instance.attributes = std::move(found.stored.attributes[id]);
    instance.planned = std::move(found.stored.planned[id]);
  }
  describe_instances(snapshot, workspace, secrets, found);
  add_drifted_paths(snapshot, workspace, found.requirements.facts, secrets);
  for (auto& [reader, location] : found.links.states_read) {
    snapshot.instances[reader].attributes.push_back({"config", std::move(location), AttributeRole::held});
  }
  spread_create_before_destroy(snapshot, workspace, found.graph);
  ApplyCycles at_apply = find_apply_cycles(workspace, found.graph);
  snapshot.apply_cycles = std::move(at_apply.steps);
  snapshot.apply_targets = std::move(at_apply.targets);
  snapshot.apply_doubt = at_apply.doubt;
  snapshot.output_changes = workspace.output_changes;
  snapshot.wide_values = std::move(found.flow.wide_values);
  snapshot.flows = std::move(found.flow.flows);
  snapshot.switches = std::move(found.switches);
  snapshot.argument_checks = std::move(found.flow.checks);
  snapshot.moves = std::move(found.moves.moves);
  snapshot.move_arguments = std::move(found.moves.arguments);
  snapshot.move_collateral = std::move(found.moves.collateral);
  snapshot.move_fixes = std::move(found.moves.fixes);
  snapshot.imports_and_removals = std::move(found.imports_and_removals);
  snapshot.conditions = std::move(found.conditions);
  snapshot.producer_keys = std::move(found.links.producer_keys);
  snapshot.consumer_keys = std::move(found.links.consumer_keys);
  snapshot.unread_readers = std::move(found.links.unread_readers);
  snapshot.search_terms = std::move(found.links.search_terms);
  for (const ReadWarning& warning : workspace.warnings) {
    snapshot.warnings.push_back(
        {warning.code, with_excerpt(warning.message, warning.line.get(), secrets), warning.nodes});
  }
  for (const auto& warnings :
       {found.graph.warnings, found.stored.warnings, found.flow.warnings, found.links.warnings}) {
    snapshot.warnings.insert(snapshot.warnings.end(), warnings.begin(), warnings.end());
  }
  snapshot.observations = observe_plan(snapshot, found.requirements.facts);
  return snapshot;
}

}  // namespace

Snapshot analyse(const Workspace& workspace, const ProviderFacts& all_facts, Kept kept,
                 std::span<const MaskedInstance> earlier) {
  const Requirements requirements = find_requirements(workspace, all_facts);
  const ProviderFacts& facts = requirements.facts;
  const Secrets secrets = find_secrets(workspace, kept);
  const DeclaredGraph graph(workspace);
  std::vector<Condition> conditions = join_conditions(workspace, secrets, graph);
  StoredValues stored = choose_stored_values(workspace, secrets);
  ValueFlow flow = trace_flows(workspace, facts, graph, stored);
  LinkKeys links = find_link_keys(workspace, secrets, stored, flow);
  link_unread_states(workspace, graph, links);
  MoveAudit moves = audit_moves(workspace, secrets, stored, flow.flows);
  return scrub(
      snapshot_of(workspace, secrets,
                  {requirements, graph, std::move(conditions), std::move(stored), std::move(flow), std::move(links),
                   std::move(moves), list_imports_and_removals(workspace), read_switches(workspace, facts)}),
      workspace, secrets, earlier);
}

}  // namespace tfreach::ingest
