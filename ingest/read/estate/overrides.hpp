#pragma once

#include <vector>

#include "ingest/read/estate/estate_file.hpp"

namespace tfreach::ingest {

// Lays the blocks of `tfreach.hcl` over the workspaces that were found. A block is about the workspace of its name.
// Failing that it renames the one of its root that has the same state, files or CLI workspace, or the root's only one.
// Any other block adds a workspace. Throws an Error.
void apply_overrides(const FileTree& tree, const std::vector<StatedWorkspace>& blocks,
                     std::vector<DefinedWorkspace>& workspaces);

}  // namespace tfreach::ingest
