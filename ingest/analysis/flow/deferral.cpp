#include "ingest/analysis/flow/deferral.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace tfreach::ingest {
namespace {

struct Reason {
  Evidence evidence = Evidence::graph;
  std::string argument;
};

// The blocks that one data source waits for.
class Awaited {
 public:
  Awaited(const Draft& draft, const Blocks& blocks, NodeId data, bool has_conditions) : blocks_(blocks) {
    for (const Edge* edge : blocks.edges(data)) {
      for (const Label& label : edge->labels) note(*edge, label);
    }
    for (ModulePath path = blocks.address(data).module; !path.empty(); path.pop_back()) modules_.insert(path);
    for (std::set<ModulePath> seen; !modules_.empty();) {
      const ModulePath path = modules_.extract(modules_.begin()).value();
      if (!seen.insert(path).second) continue;
      const Address call = call_of_module(path);
      const auto node = draft.find_node(call);
      for (const Edge* edge : node ? blocks.edges(*node) : std::span<const Edge* const>()) {
        for (const Label& label : edge->labels) {
          if (label.kind == LabelKind::depends_on)
            upstream_["depends_on of " + to_string(call)].push_back(edge->dependency);
          if (label.kind == LabelKind::count || label.kind == LabelKind::for_each) note_whole_module(*edge, label);
        }
      }
    }
    if (has_conditions) upstream_["condition"].push_back(data);
    const Evidence evidence = has_input(draft.snapshot, Origin::source) ? Evidence::evaluated : Evidence::reference;
    for (auto& [argument, nodes] : upstream_) {
      for (const NodeId node : blocks.with_dependencies(std::move(nodes))) add(node, {evidence, argument});
    }
  }

  const std::map<NodeId, Reason>& all() const { return reasons_; }

 private:
  void note(const Edge& edge, const Label& label) {
    const std::string& argument = label.argument;
    if (label.kind == LabelKind::order) {
      // Only a resource of the same module can be named directly.
      if (blocks_.address(edge.dependency).module == blocks_.address(edge.dependent).module) add(edge.dependency, {});
    } else if (label.reference.starts_with("module.")) {
      if (label.kind == LabelKind::depends_on) upstream_[argument].push_back(edge.dependency);
      note_whole_module(edge, label);
    } else {
      add(edge.dependency, {label.origin == Origin::source ? Evidence::evaluated : Evidence::reference, argument});
    }
  }

  // Terraform takes a module that is read as a whole for one that encloses the reader.
  void note_whole_module(const Edge& edge, const Label& label) {
    if (label.origin != Origin::source) return;
    const std::size_t depth = blocks_.address(edge.dependent).module.size() + 1;
    const Address& inside = blocks_.address(edge.dependency);
    if (inside.module.size() < depth || (inside.kind == NodeKind::output && inside.module.size() == depth)) return;
    modules_.emplace(inside.module.begin(), inside.module.begin() + static_cast<std::ptrdiff_t>(depth));
  }

  void add(NodeId node, const Reason& reason) {
    if (blocks_.address(node).kind != NodeKind::resource) return;
    const auto [known, added] = reasons_.try_emplace(node, reason);
    if (!added && reason.evidence < known->second.evidence) known->second = reason;
  }

  const Blocks& blocks_;
  std::set<ModulePath> modules_;  // whose depends_on holds for it too
  std::map<NodeId, Reason> reasons_;
  std::map<std::string, std::vector<NodeId>> upstream_;  // all that lies behind these is awaited too
};

}  // namespace

void add_deferrals(const Draft& draft, const Blocks& blocks, FlowSink& sink) {
  std::set<NodeId> checked;
  for (const Condition& condition : draft.snapshot.conditions) checked.insert(condition.node);
  // By the first instance and their number, so that all readers share one wide value.
  std::map<std::pair<const InstanceId*, std::size_t>, Trace> changes;
  for (const NodeId data : blocks.in_order()) {
    if (blocks.address(data).kind != NodeKind::data || blocks.instances(data).empty()) continue;
    const Awaited awaited(draft, blocks, data, checked.contains(data));
    for (const auto& [node, reason] : awaited.all()) {
      const bool same_module = blocks.address(node).module == blocks.address(data).module;
      for (const InstanceId reader : blocks.instances(data)) {
        const auto instances = same_module ? blocks.instances(node, draft.snapshot.instances[reader].address.module)
                                           : blocks.instances(node);
        const auto [trace, added] = changes.try_emplace({instances.data(), instances.size()});
        if (added) trace->second = sink.any_change(instances);
        sink.add({FlowEnd::Kind::instance, reader}, reason.argument, FlowKind::defer, trace->second, reason.evidence);
      }
    }
  }
}

}  // namespace tfreach::ingest
