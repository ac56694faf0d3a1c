#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ingest/read/document/file_system.hpp"
#include "ingest/workspace/configuration.hpp"

// The workspaces that a checkout defines. This is the only definition of a root module.
namespace tfreach::ingest {

// A root variable that `tfreach.hcl` says is given an output of another workspace.
struct StatedInput {
  std::string variable;
  std::string workspace;
  std::string output;
  Place place;
};

// One way in which a root module is run: with these backend settings, var files and CLI workspace.
struct DefinedWorkspace {
  std::string name;   // after `state`, as an ingest of a copy of the bucket names it; or else after `root`
  std::string root;   // where Terraform or Terragrunt is run, relative to the checkout, whose top is `.`
  std::string state;  // its path in a copy of the bucket; empty if the files do not say
  std::vector<std::string> backend_config;  // the files for `-backend-config`, relative to `root`
  std::vector<std::string> var_files;       // those for `-var-file`, in order, relative to `root`
  std::string cli_workspace;                // for `terraform workspace select`; empty if the files name none
  std::optional<Backend> backend;           // with `backend_config` applied
  bool is_unit = false;                     // `root` holds a Terragrunt configuration
  std::string owner;                        // from `tfreach.hcl`, or else CODEOWNERS
  std::vector<StatedInput> inputs;
  std::vector<std::string> evidence;  // why it is taken for a workspace, in words
  std::set<std::string> stated;       // the keys that `tfreach.hcl` sets
};

struct Estate {
  std::string directory;                       // the checkout, absolute
  std::string repository;                      // the URL of Git's `origin`, without credentials; empty if there is none
  std::string revision;                        // the commit that is checked out; empty outside Git
  std::vector<DefinedWorkspace> workspaces;    // in the order of their names, which are unique
  std::vector<std::string> notices;            // about what was passed over, or could not be settled
  std::vector<std::string> ignored;            // the patterns of directories that `tfreach.hcl` leaves out
  std::vector<std::string> terragrunt_stacks;  // the directories with a `terragrunt.stack.hcl`
  const FileSystem* disk = &whole_disk();      // that `directory` is on
};

// Runs nothing. Throws an Error if there is no such directory, or for a fault in its `tfreach.hcl`.
Estate read_estate(const std::string& checkout);

// The same for a real path on any file system, without the repository, the revision and CODEOWNERS.
Estate read_estate(const FileSystem& disk, const std::filesystem::path& top);

}  // namespace tfreach::ingest
