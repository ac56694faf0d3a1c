#include "ingest/analysis/flow/trace_flows.hpp"

#include <set>

#include "ingest/analysis/flow/deferral.hpp"
#include "ingest/analysis/flow/inference.hpp"
#include "ingest/analysis/flow/keys.hpp"

namespace tfreach::ingest {
namespace {

// Terraform forces `create_before_destroy` on all that such a resource depends on.
void spread_create_before_destroy(Snapshot& snapshot, const Blocks& blocks) {
  std::vector<NodeId> declared;
  for (NodeId node = 0; node < snapshot.nodes.size(); ++node) {
    if (snapshot.nodes[node].create_before_destroy) declared.push_back(node);
  }
  for (const NodeId node : blocks.with_dependencies(std::move(declared))) {
    if (blocks.address(node).kind != NodeKind::resource) continue;
    for (const InstanceId instance : blocks.instances(node)) snapshot.instances[instance].create_before_destroy = true;
  }
}

// A state has its outputs' values, and neither their declarations nor their dependencies.
void add_undeclared_outputs(Draft& draft) {
  const Origin origin = has_input(draft.snapshot, Origin::plan) ? Origin::plan : Origin::state;
  for (const auto& [name, output] : draft.outputs) draft.add_node({.kind = NodeKind::output, .name = name}, origin);
}

// So an output with no edge depends on whatever its value was found in.
void connect_bare_outputs(Draft& draft, const Blocks& blocks) {
  const Snapshot& snapshot = draft.snapshot;
  std::set<std::pair<NodeId, NodeId>> pairs;
  for (const Flow& flow : snapshot.flows) {
    if (flow.kind == FlowKind::output && flow.producer.kind == FlowEnd::Kind::instance &&
        blocks.edges(flow.consumer.index).empty())
      pairs.emplace(flow.consumer.index, snapshot.instances[flow.producer.index].node);
  }
  for (const auto& [output, producer] : pairs)
    draft.add_label(output, producer, {.kind = LabelKind::order, .origin = Origin::state});
}

}  // namespace

Settings trace_flows(Draft& draft) {
  Snapshot& snapshot = draft.snapshot;
  add_undeclared_outputs(draft);
  Settings settings(draft);
  if (snapshot.instances.empty()) return settings;
  const Blocks blocks(draft);
  FlowSink sink(snapshot);
  Evaluated evaluated{std::vector<bool>(snapshot.instances.size()), std::vector<bool>(snapshot.nodes.size())};
  if (has_input(snapshot, Origin::source)) evaluated = evaluate_configuration(draft, blocks, sink, settings);
  infer_flows(draft, blocks, evaluated, sink, settings);
  add_deferrals(draft, blocks, sink);
  add_key_flows(draft, blocks);
  sink.finish();
  for (Flow& flow : snapshot.flows) {
    if (flow.producer.kind == FlowEnd::Kind::instance && !flow.attribute.empty())
      flow.set_by = settings.of(flow.producer.index, flow.attribute);
  }
  spread_create_before_destroy(snapshot, blocks);
  connect_bare_outputs(draft, blocks);
  return settings;
}

void note_settings_of_offers(Snapshot& snapshot, const Settings& settings) {
  for (ProducerKey& offer : snapshot.producer_keys) {
    if (offer.producer.kind == FlowEnd::Kind::instance)
      offer.set_by = settings.of(offer.producer.index, offer.attribute);
  }
}

}  // namespace tfreach::ingest
