#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/read/estate/estate.hpp"
#include "ingest/read/estate/settings_files.hpp"

namespace tfreach::ingest {

// The workspaces of one root module, of which there is at least one. Each has its files, its CLI workspace and its
// evidence, and for a name only what tells it from the others, such as `prod`.
//
// Each backend file that places a state makes a workspace. Without any, each var file does that is an alternative to
// the others, as `prod.tfvars` is to `dev.tfvars`. The remaining files join a workspace by the words of their paths.
// For `prod-eu.tfbackend` these are, in this order: `common.tfvars`, which has no word; `prod.tfvars`, which has some
// of them; `eu/prod.tfvars`, which has the same; and `prod-eu-secrets.tfvars`, which has more and sets other variables.
std::vector<DefinedWorkspace> workspaces_of_root(const FileTree& tree, const SourceDirectory& root,
                                                 RootSettings settings, const std::vector<DeclaredRun>& declared,
                                                 std::vector<std::string>& unused_files);

// Whether the root is written for CLI workspaces.
bool expects_cli_workspaces(const SourceDirectory& root, const std::optional<Backend>& backend);

}  // namespace tfreach::ingest
