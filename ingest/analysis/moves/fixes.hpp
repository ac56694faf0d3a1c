#pragma once

#include <map>
#include <vector>

#include "ingest/analysis/moves/misplacements.hpp"

namespace tfreach::ingest::moves {

// The steps that take each object where it belongs: `moved` blocks wherever Terraform accepts them, and otherwise
// moves in the state. `chains` has each relocated object's chain.
std::vector<MoveFix> plan_fixes(const Workspace& workspace, const Statements& statements,
                                const std::vector<Journey>& journeys, const std::vector<Relocation>& relocations,
                                const std::map<InstanceId, int>& chains);

}  // namespace tfreach::ingest::moves
