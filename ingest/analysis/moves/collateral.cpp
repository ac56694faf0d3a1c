#include <deque>
#include <set>

#include "ingest/analysis/moves/report.hpp"

namespace tfreach::ingest::moves {
namespace {

// For each instance, those whose change it may cause.
std::vector<std::vector<InstanceId>> changed_dependents(const Workspace& workspace, const std::vector<Flow>& flows,
                                                        const Summaries& summaries) {
  std::vector<std::vector<InstanceId>> dependents(summaries.size());
  for (InstanceId id{}; id < summaries.size(); ++id) {
    if (!summaries[id].is_changed || !summaries[id].is_object || !summaries[id].is_slot) continue;
    const auto& changes = workspace.instances[id].changes;
    std::set<std::string_view> changed;
    for (const Change& change : changes) changed.insert(root_of(change.path));
    for (const std::vector<Dependency>* dependencies : {&summaries[id].holds, &summaries[id].refers}) {
      for (const Dependency& dependency : *dependencies) {
        if (changed.contains(root_of(summaries.paths.text(dependency.path))))
          dependents[dependency.other].push_back(id);
      }
    }
  }
  for (const Flow& flow : flows) {
    const bool joins_instances = flow.producer.is_instance() && flow.consumer.is_instance();
    if (joins_instances && flow.kind == FlowKind::trigger && summaries[flow.producer.instance()].is_changed &&
        workspace.instances[flow.consumer.instance()].action_reason == "replace_by_triggers") {
      dependents[flow.producer.instance()].push_back(flow.consumer.instance());
    }
  }
  return dependents;
}

}  // namespace

std::vector<MoveCollateral> collateral_changes(const Workspace& workspace, const std::vector<Flow>& flows,
                                               const Summaries& summaries, const Misplacements& found) {
  const auto dependents = changed_dependents(workspace, flows, summaries);
  std::vector<bool> seen(summaries.size());
  std::deque<std::pair<InstanceId, int>> causes;
  for (const Misplacement& misplaced : found.objects) {
    seen[misplaced.object] = true;
    if (misplaced.slot == kNobody) continue;
    causes.emplace_back(misplaced.object, misplaced.chain);
    causes.emplace_back(misplaced.slot, misplaced.chain);
  }
  std::vector<MoveCollateral> collateral;
  for (; !causes.empty(); causes.pop_front()) {
    const auto [cause, chain] = causes.front();
    for (const InstanceId id : dependents[cause]) {
      const RecordedInstance& instance = workspace.instances[id];
      const bool has_own_reason = found.placement.object_at[id] != id || found.placement.fit[id].faults() > 0 ||
                                  instance.tainted || instance.action_reason == "replace_by_request";
      if (seen[id] || has_own_reason) continue;
      seen[id] = true;
      collateral.push_back({chain, to_string(instance.address), instance.action()});
      causes.emplace_back(id, chain);
    }
  }
  return collateral;
}

}  // namespace tfreach::ingest::moves
