#include "ingest/analysis/moves/audit.hpp"
#include "ingest/workspace/statements.hpp"

namespace tfreach::ingest {
namespace {

bool is_forgotten(const RecordedInstance& instance) { return instance.actions == std::vector<std::string>{"forget"}; }

// An import's key may be computed, and a `removed` block has no keys at all.
moves::Statement pattern_of(const Address& address, const Refactoring& block) {
  const moves::Steps steps = moves::steps_of(address);
  const bool keyed = block.kind == Refactoring::Kind::import && has_key(address.key);
  const std::size_t any = keyed && !address.module.empty() && has_key(address.module.back().key) ? 0 : steps.size() - 1;
  return {.scope = moves::slice(steps, 0, any), .to = moves::slice(steps, any, steps.size()), .whole = !keyed};
}

}  // namespace

std::vector<Handover> list_handovers(const Workspace& workspace) {
  std::vector<Handover> handovers;
  const bool has_state = has_input(workspace, Origin::plan) || has_input(workspace, Origin::state);
  moves::EndpointIndex blocks;
  for (const Module& module : workspace.configuration.modules) {
    for (const Refactoring& block : module.refactorings) {
      const bool imports = block.kind == Refactoring::Kind::import;
      std::optional<Address> address = imports ? block.to : block.from;
      if (block.kind == Refactoring::Kind::moved || !address) continue;
      address->module.insert(address->module.begin(), module.path.begin(), module.path.end());
      const moves::Statement pattern = pattern_of(*address, block);
      blocks.add(pattern, pattern.to, handovers.size());
      const char* status = has_state && !imports ? "spent" : "unknown";
      handovers.push_back(
          {imports ? "import" : "removed", to_string(*address), !imports && block.destroy, status, block.place});
    }
  }
  const bool has_blocks = !handovers.empty();
  for (const RecordedInstance& instance : workspace.instances) {
    bool explained = false;
    for (const std::size_t at :
         has_blocks ? blocks.covering(moves::steps_of(instance.address)) : std::vector<std::size_t>{}) {
      Handover& handover = handovers[at];
      const bool pending = handover.kind == "import" ? instance.importing : instance.in_state;
      if (pending) handover.status = "pending";
      if (instance.in_state && handover.status == "unknown") handover.status = "spent";
      explained = explained || pending;
    }
    if (!explained && (instance.importing || is_forgotten(instance))) {
      handovers.push_back(
          {instance.importing ? "import" : "removed", to_string(instance.address), false, "pending", {}});
    }
  }
  return handovers;
}

}  // namespace tfreach::ingest
