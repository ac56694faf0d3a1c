#include "ingest/analysis/flow/unaccounted.hpp"

#include <variant>

namespace tfreach::ingest {

KeyComparison compare_instance_keys(const Workspace& workspace, NodeId node, const ModulePath& module_instance,
                                    std::span<const InstanceKey> given, Unaccounted& unaccounted) {
  KeyComparison comparison;
  std::set<InstanceKey> unrecorded(given.begin(), given.end());
  for (const InstanceId instance : workspace.instances_of(node, module_instance)) {
    const InstanceKey& key = workspace.instances[instance].address.key;
    if (unrecorded.erase(key) == 0 && !std::holds_alternative<WildcardKey>(key)) comparison.strays.insert(instance);
  }
  if (!comparison.strays.empty()) unaccounted.blocks.emplace_back(node, Mismatch::other_key);
  // A plan has the last word on which keys there are. What it omits has a warning of its own, and a data source in a
  // `check` block is in no state.
  const bool is_planned = has_input(workspace, Origin::plan);
  if (is_planned) std::erase_if(unrecorded, [](const InstanceKey& key) { return has_key(key); });
  if (!is_planned && !unrecorded.empty() && workspace.declaration(node)->check.empty())
    unaccounted.blocks.emplace_back(node, Mismatch::only_in_source);
  comparison.unrecorded.assign(unrecorded.begin(), unrecorded.end());
  return comparison;
}

}  // namespace tfreach::ingest
