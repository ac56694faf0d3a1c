#pragma once

#include <memory>

#include "ingest/read/discovery/discovery.hpp"

namespace tfreach::ingest {

// Gives each export its root module, from the checkouts of `--source` and from those that were searched.
//
// Each export is first matched by itself. A workspace of a checkout then goes to its surest match, or to one plan and
// one state, which are merged. Whatever else fits it keeps only the root. Of the workspaces that are left over, those
// of a searched checkout are added with their source alone, and those of `--source` are listed as not stored.
void pair_with_checkouts(Discovery& found, const DiscoveryOptions& options);

// Makes these the files of a workspace that the checkout defines. Source that lies beside the exports stays.
void attach_root(WorkspaceFiles& files, const std::shared_ptr<const Estate>& estate, DefinedWorkspace defined);

// Under this, WorkspaceFiles::exports_by_root also has the export of a named workspace. No root starts with a slash.
inline std::string export_key_of(const std::string& workspace) { return '/' + workspace; }

}  // namespace tfreach::ingest
