#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/read/document/file_system.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// What a `terragrunt.hcl` and the files that it includes say of one unit. Paths are relative to the checkout.
struct Unit {
  std::string directory;
  std::string source;                     // `terraform.source`; empty if it has none
  std::string module_directory;           // of the module that it runs; empty if that is remote and not installed
  std::optional<Backend> backend;         // from `remote_state`, or from a generated `backend` block
  std::vector<std::string> dependencies;  // the directories of the units in `dependency` and `dependencies` blocks
  std::vector<std::string> included;      // the files that it includes or reads, which are no units of their own
  std::vector<std::string> problems;      // what could not be read or worked out, each with its file and line
};

// The units among the checkout's directories that hold a Terragrunt configuration, in the same order. Runs nothing.
// A `terragrunt.hcl` that others include is no unit if it lies above them, or has no module beside it. Nor is one that
// a `terragrunt.stack.hcl` in one of the directories copies.
std::vector<Unit> read_units(const std::string& checkout, const std::vector<std::string>& directories,
                             const FileSystem& disk = whole_disk());

// What `terragrunt stack generate` makes a stack's units from.
struct StackInputs {
  std::string observed;                // a hash of its `terragrunt.stack.hcl`, and of the files that that reads
  std::vector<std::string> templates;  // the absolute paths of the local directories that it copies
};
StackInputs read_stack(const std::string& checkout, const std::string& directory, const FileSystem& disk);

}  // namespace tfreach::ingest
