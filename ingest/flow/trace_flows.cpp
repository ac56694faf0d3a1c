#include "ingest/flow/trace_flows.hpp"

#include "ingest/flow/deferral.hpp"
#include "ingest/flow/inference.hpp"
#include "ingest/flow/keys.hpp"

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

}  // namespace

Settings trace_flows(Draft& draft) {
  Snapshot& snapshot = draft.snapshot;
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
      flow.setting = settings.of(flow.producer.index, flow.attribute);
  }
  spread_create_before_destroy(snapshot, blocks);
  return settings;
}

void note_settings_of_offers(Snapshot& snapshot, const Settings& settings) {
  for (Offer& offer : snapshot.offers) {
    if (offer.producer.kind == FlowEnd::Kind::instance)
      offer.setting = settings.of(offer.producer.index, offer.attribute);
  }
}

}  // namespace tfreach::ingest
