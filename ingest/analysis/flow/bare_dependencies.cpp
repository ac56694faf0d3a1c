#include "ingest/analysis/flow/bare_dependencies.hpp"

#include <algorithm>
#include <optional>

#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

bool holds_trigger_value(const Workspace& workspace, NodeId node) {
  const auto names = names_under(Convention::trigger_value, workspace.address(node).type);
  const auto instances = workspace.instances_of(node);
  return !instances.empty() && std::any_of(names.begin(), names.end(), [&](std::string_view name) {
    return !workspace.values[instances.front()].known()[name].is_null();
  });
}

// The resources outside `members` that they all depend on, one of them directly.
std::set<NodeId> common_dependencies(const Workspace& workspace, const DeclaredGraph& graph,
                                     const std::set<NodeId>& members) {
  std::set<NodeId> common;
  // The members that depend on no other member. What all of these depend on, the others depend on through them.
  std::vector<NodeId> firsts;
  for (const NodeId member : members) {
    bool is_first = true;
    for (const Edge* edge : graph.edges(member)) {
      if (members.contains(edge->dependency)) {
        is_first = false;
      } else if (workspace.address(edge->dependency).kind == NodeKind::resource) {
        common.insert(edge->dependency);
      }
    }
    if (is_first) firsts.push_back(member);
  }
  for (auto first = firsts.begin(); first != firsts.end() && !common.empty(); ++first) {
    std::set<NodeId> kept;
    for (const NodeId node : graph.with_dependencies({*first})) {
      if (common.contains(node)) kept.insert(node);
    }
    common = std::move(kept);
  }
  return common;
}

// How far a bare dependency on `producer` may be taken for a `replace_triggered_by`. Nothing if it may not.
std::optional<Evidence> evidence_of_trigger(const Workspace& workspace, InstanceId consumer, NodeId producer) {
  const RecordedInstance& instance = workspace.instances[consumer];
  // A plan lists each `depends_on` as a reference, so a dependency that it leaves bare is something else.
  if (workspace.declaration(instance.node) != nullptr || instance.action_reason == "replace_by_triggers")
    return Evidence::graph;
  // In a state nearly all are `depends_on`, except those on an object that is good for nothing but a trigger.
  if (!holds_trigger_value(workspace, producer)) return std::nullopt;
  // Between two such objects it is less likely: they are often chained only to run their provisioners in order, and
  // they have `triggers_replace` for this purpose.
  return names_under(Convention::trigger_value, instance.address.type).empty() ? Evidence::graph : Evidence::order;
}

}  // namespace

void add_guessed_triggers(const Workspace& workspace, const DeclaredGraph& graph,
                          const std::vector<InstanceId>& instances, const std::set<NodeId>& explained,
                          CandidateTraces& traces, FlowSink& sink) {
  const NodeId node = workspace.instances[instances.front()].node;
  for (const Edge* edge : graph.edges(node)) {
    const Address& target = workspace.address(edge->dependency);
    if (edge->labels.front().kind != LabelKind::order || explained.contains(edge->dependency) ||
        target.kind != NodeKind::resource || target.module != workspace.address(node).module)
      continue;
    for (const InstanceId instance : instances) {
      const std::optional<Evidence> evidence = evidence_of_trigger(workspace, instance, edge->dependency);
      if (!evidence) continue;
      const Address& address = workspace.instances[instance].address;
      sink.add(instance, "replace_triggered_by", FlowKind::trigger,
               traces.of({edge->dependency, address.module}, address.key), *evidence);
    }
  }
}

std::map<ModulePath, std::vector<NodeId>> guess_module_depends_on(const Workspace& workspace,
                                                                  const DeclaredGraph& graph,
                                                                  const std::vector<Flow>& flows) {
  std::map<ModulePath, std::set<NodeId>> resources;  // those of nested modules too
  std::set<ModulePath> with_data;
  for (NodeId node{}; node < workspace.blocks.size(); ++node) {
    if (workspace.declaration(node) != nullptr || workspace.instances_of(node).empty()) continue;
    for (ModulePath path = workspace.address(node).module; !path.empty(); path.pop_back()) {
      if (workspace.address(node).kind == NodeKind::data) {
        with_data.insert(path);
      } else {
        resources[path].insert(node);
      }
    }
  }
  if (with_data.empty()) return {};
  std::set<std::pair<NodeId, ModulePath>> fed;  // each block, with the modules that take a value from it
  for (const Flow& flow : flows) {
    if (!flow.consumer.is_instance() || !flow.producer.is_instance()) continue;
    const NodeId consumer = workspace.instances[flow.consumer.instance()].node;
    for (ModulePath path = workspace.address(consumer).module; !path.empty(); path.pop_back())
      fed.emplace(workspace.instances[flow.producer.instance()].node, path);
  }
  std::map<ModulePath, std::vector<NodeId>> guessed;
  for (const ModulePath& module : with_data) {
    const std::set<NodeId>& members = resources[module];
    if (members.size() < 2) continue;  // what one resource depends on says nothing of its module
    for (const NodeId outside : common_dependencies(workspace, graph, members)) {
      if (!fed.contains({outside, module})) guessed[module].push_back(outside);
    }
  }
  return guessed;
}

}  // namespace tfreach::ingest
