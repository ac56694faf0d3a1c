#pragma once

#include <map>
#include <vector>

#include "ingest/analysis/moves/misplacements.hpp"
#include "ingest/analysis/secrets/secrets.hpp"

// What lets a reader check a verdict, and weigh it. `chains` has each relocated object's chain.
namespace tfreach::ingest::moves {

// The arguments that tell each relocated object from its neighbours, and the dependents that hold it.
std::vector<MoveArgument> distinguishing_arguments(const Workspace& workspace, const Secrets& secrets,
                                                   const Profiles& profiles, const Misplacements& found,
                                                   const std::map<InstanceId, int>& chains);

// The changes to other objects that the fix would take out of the plan, each under the first chain that causes it.
std::vector<MoveCollateral> collateral_changes(const Workspace& workspace, const std::vector<Flow>& flows,
                                               const Profiles& profiles, const Misplacements& found,
                                               const std::map<InstanceId, int>& chains);

}  // namespace tfreach::ingest::moves
