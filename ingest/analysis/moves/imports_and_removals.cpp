#include "ingest/analysis/moves/audit.hpp"

namespace tfreach::ingest {
namespace {

// An import's key may be computed, and a `removed` block has no keys at all.
moves::Steps block_pattern(const Address& address, bool imports) {
  const bool keyed = imports && has_key(address.key);
  const bool exact = keyed && !address.module.empty() && has_key(address.module.back().key);
  return moves::pattern_of(moves::steps_of(address), exact ? 0 : address.module.size(), !keyed);
}

}  // namespace

std::vector<ImportOrRemoval> list_imports_and_removals(const Workspace& workspace) {
  using Kind = ImportOrRemoval::Kind;
  using Status = ImportOrRemoval::Status;
  std::vector<ImportOrRemoval> rows;
  const bool has_state = has_input(workspace, Origin::plan) || has_input(workspace, Origin::state);
  moves::PatternIndex blocks;
  for (const Module& module : workspace.configuration.modules) {
    for (const Refactoring& block : module.refactorings) {
      const bool imports = block.kind == Refactoring::Kind::import;
      std::optional<Address> address = imports ? block.to : block.from;
      if (block.kind == Refactoring::Kind::moved || !address) continue;
      address->module.insert(address->module.begin(), module.path.begin(), module.path.end());
      blocks.add(block_pattern(*address, imports), rows.size());
      rows.push_back({imports ? Kind::import : Kind::removed, to_string(*address), !imports && block.destroy,
                      has_state && !imports ? Status::spent : Status::unknown, block.place});
    }
  }
  const bool has_blocks = !rows.empty();
  for (const RecordedInstance& instance : workspace.instances) {
    bool explained = false;
    for (const std::size_t at : blocks.covering(has_blocks ? moves::steps_of(instance.address) : moves::Steps())) {
      ImportOrRemoval& row = rows[at];
      const bool pending = row.kind == Kind::import ? instance.importing : instance.in_state;
      if (pending) row.status = Status::pending;
      // The plan has the last word, since a block that does not say forgets in OpenTofu and destroys in Terraform.
      if (row.kind == Kind::removed && instance.action() == Action::forget) row.destroy = false;
      if (row.kind == Kind::removed && instance.action() == Action::destroy) row.destroy = true;
      if (instance.in_state && row.status == Status::unknown) row.status = Status::spent;
      explained = explained || pending;
    }
    if (!explained && (instance.importing || instance.action() == Action::forget)) {
      rows.push_back(
          {instance.importing ? Kind::import : Kind::removed, to_string(instance.address), false, Status::pending});
    }
  }
  return rows;
}

}  // namespace tfreach::ingest
