#include "ingest/analysis/flow/unknown_lists.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/identity/resource_types.hpp"

namespace tfreach::ingest {

void doubt_unknown_lists(const Workspace& workspace, const ProviderFacts& facts, InstanceId consumer,
                         std::span<Flow> flows) {
  const auto& instances = workspace.instances;
  const Address& address = instances[consumer].address;
  if (flows.empty() || role_of(facts, address, "id") != SchemaRole::both) return;  // only that SDK makes `id` optional
  const auto list_of = [](const Flow& flow) {
    return flow.argument.ends_with(']') ? parent_of(flow.argument) : std::string_view(flow.argument);
  };
  const auto route = [&](const Flow& flow) { return std::pair(flow.producer, list_of(flow)); };
  std::set<std::pair<FlowEnd, std::string_view>> doubted;
  for (const Flow& flow : flows) {
    if (flow.kind != FlowKind::value || flow.argument.ends_with(']') ||
        role_of(facts, address, schema_path(flow.argument)) != SchemaRole::both)
      continue;
    // Another workspace's outputs arrive known.
    if (flow.producer.is_node()) continue;
    if (flow.producer.is_instance() && is_state_reader(instances[flow.producer.instance()].address)) continue;
    if (attribute_value(workspace.values[consumer], flow.argument).is_array()) doubted.insert(route(flow));
  }
  for (Flow& flow : flows) {
    if (doubted.contains(route(flow))) flow.evidence = std::max(flow.evidence, Evidence::mentioned);
  }
}

}  // namespace tfreach::ingest
