#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ingest/read/document/bytes.hpp"
#include "ingest/read/document/input_file.hpp"
#include "ingest/read/estate/estate.hpp"

namespace tfreach::ingest {

// The inputs that are merged into one snapshot.
struct WorkspaceFiles {
  std::string name;
  std::string place;  // its absolute directory, and its stem if it has one; empty for a pipe
  std::vector<InputFile> exports;
  std::string source_directory;  // empty for none
  std::string problem;           // why it cannot be ingested, where that is known already
  std::string other_place;       // the place that it had, if neighbours have come or gone since
  // Those that Terraform is given with `-var-file`, in that order, relative to the source directory.
  std::vector<std::string> var_files;
  std::string searched_directory;           // the path on the command line under which the source was found
  std::shared_ptr<const Estate> estate;     // of the checkout that defines it; null if none does
  std::optional<DefinedWorkspace> defined;  // what that says of it
  // For each root of that checkout with one workspace, the plan or state that this run has of it. Its outputs are the
  // values of a Terragrunt `dependency`.
  std::shared_ptr<const std::map<std::string, InputFile>> exports_by_root;
};

struct DiscoveryOptions {
  std::optional<std::string> root;       // `--root`
  std::optional<std::string> workspace;  // `--workspace`
  std::size_t max_size = kDefaultMaxDocumentSize;
  std::size_t jobs = 1;
};

// Terragrunt's graph, which belongs to no one workspace.
struct UnitGraph {
  InputFile file;
  std::string place;      // its absolute directory; empty for a pipe
  std::string directory;  // the same as the names of workspaces spell it
};

struct Discovery {
  std::vector<WorkspaceFiles> workspaces;
  std::vector<UnitGraph> unit_graphs;
  std::vector<std::string> notices;  // files of Terraform's that were passed over
};

// Finds and names the workspaces under the paths. Throws an Error for options that do not fit what is there.
Discovery discover(const std::vector<std::string>& paths, const DiscoveryOptions& options);

// Gives each workspace the name that its place had before, if it had one.
void restore_names(std::vector<WorkspaceFiles>& workspaces,
                   const std::function<std::optional<std::string>(const std::string& place)>& earlier_name);

// Sorts the workspaces by name. Those that share one get a problem; with `force`, the last that was found is kept.
void sort_by_unique_name(std::vector<WorkspaceFiles>& workspaces, bool force);

}  // namespace tfreach::ingest
