#pragma once

#include <string>

#include "ingest/read/input_digest.hpp"
#include "ingest/read/source/saved_plan.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

struct SourceInput {
  const SavedPlan* saved_plan = nullptr;  // read in preference to the directory, since it is what was planned
  std::string directory;                  // of the root module; empty for none
  bool by_terraform = false;              // a plan shows that Terraform made it, so `.tofu` files played no part
  bool is_only_input = false;             // then source that cannot be read fails the workspace, and is no mere warning
};

// Puts the modules that the source describes in the place of the plan's in `workspace.configuration`, and adds `source`
// to the snapshot's inputs.
void read_source(const SourceInput& input, Workspace& workspace, InputDigest& digest);

// Adds to the digest what read_source would.
void skim_source(const SourceInput& input, InputDigest& digest);

}  // namespace tfreach::ingest
