#include "ingest/analysis/flow/keys.hpp"

#include "ingest/analysis/flow/value_index.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

// By block and producer, the attributes that a `for_each` reads, each with whether that was evaluated.
using KeySources = std::map<NodeId, std::map<InstanceId, std::map<std::string, bool, std::less<>>>>;

KeySources key_sources(const std::vector<Flow>& flows) {
  KeySources sources;
  std::multimap<WideValueId, NodeId> through_wide;
  const auto add = [&](NodeId node, const Flow& flow) {
    if (!flow.unknown_only)
      sources[node][flow.producer.instance()][flow.attribute] |= flow.evidence == Evidence::evaluated;
  };
  for (const Flow& flow : flows) {
    if (flow.kind != FlowKind::for_each) continue;
    if (flow.producer.is_instance()) add(flow.consumer.node(), flow);
    if (flow.producer.is_wide_value()) through_wide.emplace(flow.producer.wide_value(), flow.consumer.node());
  }
  for (const Flow& flow : flows) {
    if (flow.kind != FlowKind::wide || !flow.producer.is_instance()) continue;
    for (auto [reader, last] = through_wide.equal_range(flow.consumer.wide_value()); reader != last; ++reader)
      add(reader->second, flow);
  }
  return sources;
}

// Whether the read of this path, or of the nearest value around it, was evaluated. Nothing if neither is read.
std::optional<bool> read_as(const std::map<std::string, bool, std::less<>>& attributes, std::string_view path) {
  for (; !path.empty(); path = parent_of(path)) {
    if (const auto read = attributes.find(path); read != attributes.end()) return read->second;
  }
  return std::nullopt;
}

}  // namespace

void add_key_flows(const Workspace& workspace, ValueIndex& index, std::vector<Flow>& flows) {
  const KeySources sources = key_sources(flows);
  if (sources.empty()) return;
  for_each_text_key(workspace, [&](InstanceId instance, NodeId repeated, const std::string& key) {
    const auto read = sources.find(repeated);
    if (read == sources.end()) return;
    for (const auto& [begin, end, holders, in_longer_name] : index.find_in(key)) {
      const bool is_rare = holders->all.size() <= ValueIndex::kCommon;
      for (const Holder& holder : is_rare ? holders->all : holders->origins) {
        const auto attributes = read->second.find(holder.instance);
        const auto evaluated =
            attributes != read->second.end() ? read_as(attributes->second, holder.path) : std::nullopt;
        if (!evaluated) continue;
        flows.push_back(
            {.consumer = instance,
             .argument = "each.key",
             .producer = holder.instance,
             .attribute = holder.path,
             .kind = FlowKind::key,
             .evidence = *evaluated && end - begin == key.size() ? Evidence::evaluated : Evidence::mentioned});
      }
    }
  });
}

void for_each_text_key(const Workspace& workspace,
                       const std::function<void(InstanceId instance, NodeId repeated, const std::string& key)>& visit) {
  for (NodeId node{}; node < workspace.blocks.size(); ++node) {
    for (const InstanceId instance : workspace.instances_of(node)) {
      const Address& address = workspace.instances[instance].address;
      if (const auto* key = std::get_if<std::string>(&address.key)) visit(instance, node, *key);
      for (ModulePath path = address.module; !path.empty(); path.pop_back()) {
        const auto* key = std::get_if<std::string>(&path.back().key);
        const auto call = key != nullptr ? workspace.find_node(without_keys(call_of_module(path))) : std::nullopt;
        if (call) visit(instance, *call, *key);
      }
    }
  }
}

}  // namespace tfreach::ingest
