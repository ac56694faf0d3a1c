#include "ingest/analysis/providers/observations.hpp"

#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

// A path is cut back to one that has a fact, or to its first name: the rest may be the keys of a user's map.
std::string known_part_of(const std::string& path, const ResourceType& type, const ProviderFacts& facts) {
  std::string_view known = root_of(path);
  for (const std::string_view outer : enclosing_paths(path)) {
    if (facts.find(type, outer) != nullptr) known = outer;
  }
  return std::string(known);
}

}  // namespace

std::vector<Observation> observe_plan(const Snapshot& snapshot, const ProviderFacts& facts) {
  std::set<std::pair<InstanceId, std::string_view>> fed;
  for (const Flow& flow : snapshot.flows) {
    if (flow.kind == FlowKind::value && !snapshot.instances[flow.consumer.instance()].changes.empty())
      fed.emplace(flow.consumer.instance(), root_of(flow.argument));
  }
  std::set<Observation> found;
  for (InstanceId id{}; id < snapshot.instances.size(); ++id) {
    const Instance& instance = snapshot.instances[id];
    if (instance.address.kind != NodeKind::resource || instance.changes.empty()) continue;
    const Node& node = snapshot.nodes[instance.node];
    const bool is_updated = instance.action() == Action::update;
    for (const Change& change : instance.changes) {
      // An unknown that no argument brings is the update's result, and not its cause.
      const bool is_cause = !change.unknown || fed.contains({id, root_of(change.path)});
      if (!change.forces_replacement && !(is_updated && is_cause)) continue;
      std::string path = known_part_of(schema_path(change.path), {node.address.type}, facts);
      if (!path.empty())
        found.insert({node.address.type, node.requirement, std::move(path), change.forces_replacement});
    }
  }
  return {found.begin(), found.end()};
}

}  // namespace tfreach::ingest
