#include "ingest/analysis/preview/masked_instances.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "ingest/analysis/secrets/secret_values.hpp"

namespace tfreach::ingest {

void settle_masked_instances(PredictedPlan& plan, const WorkspacePlan& evaluation) {
  const PlanInputs& inputs = evaluation.inputs();
  std::set<Address> blocks;
  for (const Instance& instance : inputs.stored.instances) {
    if (instance.address.kind == NodeKind::resource && to_string(instance.address).find(kMask) != std::string::npos)
      blocks.insert(without_keys(instance.address));
  }
  if (blocks.empty()) return;
  const auto unpaired_in = [&](Tree tree) {
    std::map<Address, std::map<Address, Fingerprint>> by_block;
    for (const PlannedObject& object : evaluation.objects(tree)) {
      const Address block = without_keys(object.address);
      if (object.stored == nullptr && blocks.contains(block))
        by_block[block][object.address] = inputs.symbols.fingerprint(object.body.arguments);
    }
    return by_block;
  };
  auto before = unpaired_in(Tree::base);
  auto after = unpaired_in(Tree::edited);
  // Without a counterpart in the base tree, the deletion is really pending, or the key comes from a symbol.
  std::erase_if(blocks, [&](const Address& block) { return !before.contains(block); });
  for (const Address& block : blocks) {
    if (before[block] == after[block]) continue;
    plan.gaps.push_back({"masked-key", fmt::format("the edit changes instances of {} whose keys are secret, so they "
                                                   "cannot be matched with the stored ones. Plan this workspace",
                                                   to_string(block))});
  }
  std::erase_if(plan.instances, [&](const PredictedInstance& instance) {
    const bool is_unpaired = instance.action == Action::create || instance.action == Action::destroy;
    return is_unpaired && instance.doubt == Doubt::pending_before && blocks.contains(without_keys(instance.address));
  });
}

}  // namespace tfreach::ingest
