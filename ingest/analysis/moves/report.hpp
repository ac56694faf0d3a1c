#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/analysis/moves/audit.hpp"
#include "ingest/analysis/moves/misplacements.hpp"

// The parts of the audit that the user reads. Each has a source file of its own.
namespace tfreach::ingest::moves {

struct Verdict {
  MoveStatus status = MoveStatus::unknown;
  std::string note;
  std::string belongs_at = {};
};

// Nothing for an object that stays where it should.
std::optional<Verdict> judge_object(const Workspace& workspace, const Summaries& summaries, const Misplacements& found,
                                    InstanceId object);
// For a statement that moves no object now. Those that have `arrived` are where it leads.
Verdict judge_idle(const Workspace& workspace, const Statement& statement, const std::vector<InstanceId>& arrived);

// The arguments that tell each misplaced object from its neighbours, and the dependents that hold it.
std::vector<MoveArgument> distinguishing_arguments(const Workspace& workspace, const MayShow& may_show,
                                                   const Summaries& summaries, const Misplacements& found);

// The changes to other objects that the fix would take out of the plan, each under the first chain that causes it.
std::vector<MoveCollateral> collateral_changes(const Workspace& workspace, const std::vector<Flow>& flows,
                                               const Summaries& summaries, const Misplacements& found);

// The steps that take each object where it belongs: `moved` blocks wherever Terraform accepts them, and otherwise
// moves in the state.
std::vector<MoveFix> plan_fixes(const Workspace& workspace, const Summaries& summaries, const Misplacements& found);

}  // namespace tfreach::ingest::moves
