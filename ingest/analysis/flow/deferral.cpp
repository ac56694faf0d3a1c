#include "ingest/analysis/flow/deferral.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "ingest/analysis/flow/bare_dependencies.hpp"

namespace tfreach::ingest {
namespace {

struct Reason {
  Evidence evidence = Evidence::graph;
  std::string argument;
};

// The blocks that one data source waits for.
class Awaited {
 public:
  Awaited(const Workspace& workspace, const DeclaredGraph& graph, NodeId data) : workspace_(workspace) {
    for (const Edge* edge : graph.edges(data)) {
      for (const Label& label : edge->labels) note(*edge, label);
    }
    for (ModulePath path = workspace.address(data).module; !path.empty(); path.pop_back()) modules_.insert(path);
    for (std::set<ModulePath> seen; !modules_.empty();) {
      const ModulePath path = modules_.extract(modules_.begin()).value();
      if (!seen.insert(path).second) continue;
      const Address call = call_of_module(path);
      const auto node = workspace.find_node(call);
      for (const Edge* edge : node ? graph.edges(*node) : std::span<const Edge* const>()) {
        for (const Label& label : edge->labels) {
          if (label.kind == LabelKind::depends_on)
            upstream_["depends_on of " + to_string(call)].push_back(edge->dependency);
          if (label.kind == LabelKind::count || label.kind == LabelKind::for_each) note_whole_module(*edge, label);
        }
      }
    }
    if (workspace.blocks[data].has_conditions) upstream_["condition"].push_back(data);
    const Evidence evidence = has_input(workspace, Origin::source) ? Evidence::evaluated : Evidence::reference;
    for (auto& [argument, nodes] : upstream_) {
      for (const NodeId node : graph.with_dependencies(std::move(nodes))) add(node, {evidence, argument});
    }
  }

  // Adds a block that the data source probably waits for, though no input says so.
  void guess(NodeId node, const Reason& reason) { add(node, reason); }

  const std::map<NodeId, Reason>& all() const { return reasons_; }

 private:
  void note(const Edge& edge, const Label& label) {
    const std::string& argument = label.argument;
    if (label.kind == LabelKind::order) {
      // Only a resource of the same module can be named directly.
      if (workspace_.address(edge.dependency).module == workspace_.address(edge.dependent).module)
        add(edge.dependency, {});
    } else if (label.reference.starts_with("module.")) {
      if (label.kind == LabelKind::depends_on) upstream_[argument].push_back(edge.dependency);
      note_whole_module(edge, label);
    } else {
      add(edge.dependency, {label.origin == Origin::source ? Evidence::evaluated : Evidence::reference, argument});
    }
  }

  // A data source waits for the `depends_on` of each module around it. Terraform does the same for a module that it
  // reads as a whole.
  void note_whole_module(const Edge& edge, const Label& label) {
    if (label.origin != Origin::source) return;
    const std::size_t depth = workspace_.address(edge.dependent).module.size() + 1;
    const Address& inside = workspace_.address(edge.dependency);
    if (inside.module.size() < depth || (inside.kind == NodeKind::output && inside.module.size() == depth)) return;
    modules_.emplace(inside.module.begin(), inside.module.begin() + static_cast<std::ptrdiff_t>(depth));
  }

  void add(NodeId node, const Reason& reason) {
    if (workspace_.address(node).kind != NodeKind::resource) return;
    const auto [known, added] = reasons_.try_emplace(node, reason);
    if (!added && reason.evidence < known->second.evidence) known->second = reason;
  }

  const Workspace& workspace_;
  std::set<ModulePath> modules_;  // still to be visited; their `depends_on` holds for the data source
  std::map<NodeId, Reason> reasons_;
  std::map<std::string, std::vector<NodeId>> upstream_;  // by argument: blocks whose dependencies are awaited too
};

// A state lists no dependencies for a data source. But one that holds a value of a resource in its own module most
// likely refers to that resource directly, and Terraform then waits for any change to it. By data source.
std::multimap<NodeId, std::pair<NodeId, Reason>> guessed_references(const Workspace& workspace,
                                                                    const std::vector<Flow>& flows) {
  std::multimap<NodeId, std::pair<NodeId, Reason>> references;
  for (const Flow& flow : flows) {
    if (flow.kind != FlowKind::value || !flow.consumer.is_instance() || !flow.producer.is_instance()) continue;
    const RecordedInstance& reader = workspace.instances[flow.consumer.instance()];
    const RecordedInstance& producer = workspace.instances[flow.producer.instance()];
    if (reader.address.kind == NodeKind::data && workspace.declaration(reader.node) == nullptr &&
        reader.address.module == producer.address.module && !has_input(workspace, Origin::dot))
      references.emplace(reader.node, std::pair(producer.node, Reason{Evidence::value, flow.argument}));
  }
  return references;
}

}  // namespace

std::vector<NodeId> awaited_blocks(const Workspace& workspace, const DeclaredGraph& graph, NodeId data) {
  const Awaited awaited(workspace, graph, data);
  std::vector<NodeId> blocks;
  for (const auto& [node, reason] : awaited.all()) blocks.push_back(node);
  return blocks;
}

void add_deferrals(const Workspace& workspace, const DeclaredGraph& graph, FlowSink& sink) {
  // By the first instance and their number, so that all readers share one wide value.
  std::map<std::pair<const InstanceId*, std::size_t>, Trace> changes;
  const auto references = guessed_references(workspace, sink.flows);
  const auto module_depends_on = guess_module_depends_on(workspace, graph, sink.flows);
  for (const NodeId data : graph.in_order()) {
    if (workspace.address(data).kind != NodeKind::data || workspace.instances_of(data).empty()) continue;
    Awaited awaited(workspace, graph, data);
    for (auto [reference, last] = references.equal_range(data); reference != last; ++reference)
      awaited.guess(reference->second.first, reference->second.second);
    for (ModulePath path = workspace.address(data).module; !path.empty(); path.pop_back()) {
      const auto listed = module_depends_on.find(path);
      if (listed == module_depends_on.end()) continue;
      const Reason reason{Evidence::graph, "depends_on of " + to_string(call_of_module(path))};
      for (const NodeId node : graph.with_dependencies(listed->second)) awaited.guess(node, reason);
    }
    for (const auto& [node, reason] : awaited.all()) {
      const bool same_module = workspace.address(node).module == workspace.address(data).module;
      for (const InstanceId reader : workspace.instances_of(data)) {
        const auto instances = same_module ? workspace.instances_of(node, workspace.instances[reader].address.module)
                                           : workspace.instances_of(node);
        const auto [trace, added] = changes.try_emplace({instances.data(), instances.size()});
        if (added) trace->second = sink.any_change(instances);
        sink.add(reader, reason.argument, FlowKind::defer, trace->second, reason.evidence);
      }
    }
  }
}

}  // namespace tfreach::ingest
