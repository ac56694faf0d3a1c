#include "ingest/analysis/flow/fallback.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "ingest/analysis/flow/deferral.hpp"
#include "ingest/analysis/flow/inference.hpp"
#include "ingest/analysis/flow/lost_dependencies.hpp"
#include "ingest/workspace/without_source.hpp"
#include "schema/listing.hpp"

namespace tfreach::ingest {
namespace {

struct MismatchWording {
  Mismatch mismatch;
  const char* code;
  const char* message;  // around the names of the blocks
};

constexpr MismatchWording kMismatchWordings[] = {
    {Mismatch::only_in_state, "source-differs",
     "the state has {}, which the source does not declare, so the flows there are inferred. Ingest the revision that "
     "was applied, or a plan"},
    {Mismatch::only_in_source, "source-differs",
     "the state lacks instances of {} that the source declares, so what reads them is inferred. Ingest the revision "
     "that was applied with its variables, or a plan"},
    {Mismatch::other_key, "source-differs",
     "there are instances of {} that the source does not give, so their flows are inferred. Ingest the revision that "
     "was applied with its variables, or a saved plan"},
    {Mismatch::lost_reference, "source-differs",
     "the state has dependencies of {} that the source does not, so those flows are inferred. Ingest the revision that "
     "was applied, or a saved plan"},
    {Mismatch::other_value, "source-differs",
     "arguments of {} are recorded with other values than the source gives, so their flows are only possible. Ingest "
     "the revision that was applied with its variables, or a saved plan"},
    {Mismatch::unset_variable, "undecided-by-variable",
     "a variable with no value decides what is read by {}, so those flows are only possible. Add a "
     "terraform.tfvars, or ingest a plan"},
};

// `a, b, c and 2 more`
std::string names_of_blocks(const Workspace& workspace, const std::set<NodeId>& nodes) {
  std::vector<std::string> names;
  names.reserve(nodes.size());
  for (const NodeId node : nodes) names.push_back(to_string(workspace.address(node)));
  std::sort(names.begin(), names.end());
  return some_of(names);
}

bool is_under_ignore_changes(const Workspace& workspace, const Flow& flow) {
  const Declaration* declaration = workspace.declaration(workspace.instances[flow.consumer.instance()].node);
  if (declaration == nullptr || declaration->source == nullptr) return false;
  const std::vector<AttributePath>& ignored = declaration->source->ignore_changes;
  return std::any_of(ignored.begin(), ignored.end(),
                     [&](const AttributePath& path) { return is_within(flow.argument, to_string(path)); });
}

// The two inferences: from the references of the source, and from the other inputs as if there were no source.
enum class Witness { source, other_inputs };

// The instances and arguments that the source does not account for, and the blocks to warn of.
class OpenParts {
 public:
  OpenParts(const Workspace& workspace, const Evaluated& evaluated, const LostDependencies& lost)
      : workspace_(workspace), evaluated_(evaluated), lost_(lost) {
    for (const auto& [instance, name, why] : evaluated.unaccounted.arguments) {
      Mismatch& known = arguments_.try_emplace({instance, name}, why).first->second;
      known = std::min(known, why);
    }
    for (const auto& [node, why] : evaluated.unaccounted.blocks) note(node, why);
  }

  void note(NodeId node, Mismatch why) { blocks_[why].insert(node); }

  // Inference works on whole instances and outputs. This marks those that it can skip. `blocks` is the number of blocks
  // in the workspace that it is run on.
  Evaluated closed_to(Witness witness, std::size_t blocks) const {
    Evaluated closed{evaluated_.instances, evaluated_.outputs};
    closed.outputs.resize(blocks, true);
    for (const auto& [argument, why] : arguments_) {
      if (is_heard(witness, why)) closed.instances[argument.first] = false;
    }
    if (witness == Witness::source) return closed;
    for (const auto& [node, dependencies] : lost_) {
      for (const InstanceId instance : workspace_.instances_of(node)) closed.instances[instance] = false;
    }
    return closed;
  }

  // Of the flows from `first` on, keeps those into what is open.
  void keep_flows(Witness witness, std::vector<Flow>& flows, std::size_t first) {
    std::vector<Flow> inferred(std::make_move_iterator(flows.begin() + static_cast<std::ptrdiff_t>(first)),
                               std::make_move_iterator(flows.end()));
    flows.resize(first);
    for (Flow& flow : inferred) {
      if (flow.consumer.is_instance()) {
        if (!takes(witness, flow)) continue;
        if (flow.kind == FlowKind::value && is_under_ignore_changes(workspace_, flow)) flow.kind = FlowKind::ignored;
      }
      flows.push_back(std::move(flow));
    }
  }

  std::vector<Warning> warnings() const {
    std::vector<Warning> all;
    for (const auto& [mismatch, code, message] : kMismatchWordings) {
      const auto found = blocks_.find(mismatch);
      if (found == blocks_.end()) continue;
      const std::set<NodeId>& nodes = found->second;
      all.push_back(
          {code, fmt::format(fmt::runtime(message), names_of_blocks(workspace_, nodes)), {nodes.begin(), nodes.end()}});
    }
    return all;
  }

 private:
  // Where an argument comes to null, the recorded value is mostly the provider's choice. So it is only looked for in
  // what the argument refers to.
  static bool is_heard(Witness witness, Mismatch why) {
    return witness == Witness::source || why != Mismatch::null_value;
  }

  bool takes(Witness witness, const Flow& flow) {
    const InstanceId consumer = flow.consumer.instance();
    if (!evaluated_.instances[consumer]) return true;
    const NodeId node = workspace_.instances[consumer].node;
    const auto argument = arguments_.find({consumer, root_of(flow.argument)});
    if (argument != arguments_.end() && is_heard(witness, argument->second)) {
      note(node, argument->second);
      return true;
    }
    const auto lost = lost_.find(node);
    return lost != lost_.end() && flow.producer.is_instance() &&
           std::binary_search(lost->second.begin(), lost->second.end(),
                              workspace_.instances[flow.producer.instance()].node);
  }

  const Workspace& workspace_;
  const Evaluated& evaluated_;
  const LostDependencies& lost_;
  std::map<std::pair<InstanceId, std::string_view>, Mismatch> arguments_;
  std::map<Mismatch, std::set<NodeId>> blocks_;
};

bool leaves_anything_open(const Workspace& workspace, const Evaluated& closed) {
  for (NodeId node{}; node < workspace.blocks.size(); ++node) {
    const Address& address = workspace.address(node);
    if (address.kind == NodeKind::output && address.module.empty() && !closed.outputs[node]) return true;
    const auto instances = workspace.instances_of(node);
    if (std::any_of(instances.begin(), instances.end(), [&](InstanceId id) { return !closed.instances[id]; }))
      return true;
  }
  return false;
}

void infer_without_source(const Workspace& workspace, const ProviderFacts& facts, OpenParts& open, FlowSink& sink) {
  const Workspace rest = without_source(workspace);
  const DeclaredGraph graph(rest);
  ValueIndex index(rest, facts, graph);
  const std::size_t first = sink.flows.size();
  infer_flows(rest, facts, graph, open.closed_to(Witness::other_inputs, rest.blocks.size()), index, sink);
  add_deferrals(rest, graph, sink);
  open.keep_flows(Witness::other_inputs, sink.flows, first);
}

}  // namespace

Fallback fall_back_to_inference(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                                const Evaluated& evaluated, ValueIndex& index, FlowSink& sink) {
  if (!has_input(workspace, Origin::source)) return {infer_flows(workspace, facts, graph, evaluated, index, sink)};
  const LostDependencies lost = find_lost_dependencies(workspace, graph);
  OpenParts open(workspace, evaluated, lost);
  const std::size_t blocks = workspace.blocks.size();
  const std::size_t first = sink.flows.size();
  Fallback fallback{infer_flows(workspace, facts, graph, open.closed_to(Witness::source, blocks), index, sink)};
  open.keep_flows(Witness::source, sink.flows, first);
  if (leaves_anything_open(workspace, open.closed_to(Witness::other_inputs, blocks))) {
    infer_without_source(workspace, facts, open, sink);
    fallback.has_inferred = true;
  }
  fallback.edges = edges_of(lost, graph);
  for (const Edge& edge : fallback.edges) open.note(edge.dependent, Mismatch::lost_reference);
  for (NodeId node{}; node < blocks && !has_input(workspace, Origin::plan); ++node) {
    if (!workspace.blocks[node].is_declared && !workspace.instances_of(node).empty())
      open.note(node, Mismatch::only_in_state);
  }
  fallback.warnings = open.warnings();
  return fallback;
}

}  // namespace tfreach::ingest
