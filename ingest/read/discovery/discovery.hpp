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
//
// A workspace's *place* says where its exports lie. The store remembers the name that it gave to each place, so that a
// later ingest from another directory updates the same workspace. A lone `/exports/prod/net.json` has the place
// `/exports/prod`. Once `app.json` lies beside it, its place is `/exports/prod/net`.
struct WorkspaceFiles {
  std::string name;
  std::string place;  // its absolute directory, and its stem if it has one; empty for a pipe
  std::vector<InputFile> exports;
  std::string source_directory;  // empty for none
  std::string problem;           // why it cannot be ingested, where that is known already
  std::string other_place;       // the place that it would have with, or without, such neighbours
  // Those that Terraform is given with `-var-file`, in that order, relative to the source directory.
  std::vector<std::string> var_files;
  std::string searched_directory;           // the path on the command line under which the source was found
  std::shared_ptr<const Estate> estate;     // of the checkout that defines it; null if none does
  std::optional<DefinedWorkspace> defined;  // what that checkout says of it
  // The plan or state that this run has of each workspace of that checkout, whose outputs a dependency may pass to this
  // one. The key is `export_key_of` its name, and also its root if that has no other workspace.
  std::shared_ptr<const std::map<std::string, InputFile>> exports_by_root;
  std::vector<std::string> notices;   // about how it was paired with a root module
  std::vector<std::string> warnings;  // about why it was not
  bool has_root_alone = false;        // it is not known which of the workspaces of its root it is
  bool is_left_over = false;          // a checkout defines it, and the run has no export of it
  std::string directory;              // of its exports, absolute; empty for a pipe
};

struct DiscoveryOptions {
  std::optional<std::string> root;       // `--root`
  std::optional<std::string> workspace;  // `--workspace`
  std::size_t max_size = kDefaultMaxDocumentSize;
  std::size_t jobs = 1;
  std::vector<std::string> checkouts;  // `--source`
};

// Terragrunt's graph, which belongs to no one workspace.
struct UnitGraph {
  InputFile file;
  std::string place;      // its absolute directory; empty for a pipe
  std::string directory;  // the same as the names of workspaces spell it
};

// A workspace that a checkout defines and that the run does not store.
struct UnstoredRoot {
  std::string workspace;
  std::string root;
  std::string reason;  // and what to do about it
};

// A directory on the command line that has source under it.
struct SearchedSource {
  std::string place;
  bool has_idle_source = false;  // some of it is part of no workspace, as that of a module or of a root with no state
};

struct Discovery {
  std::vector<WorkspaceFiles> workspaces;
  std::vector<UnitGraph> unit_graphs;
  std::vector<std::string> notices;  // files of Terraform's that were passed over
  std::vector<SearchedSource> sources;
  std::vector<UnstoredRoot> unstored;
};

// Finds and names the workspaces under the paths. Throws an Error for options that do not fit what is there.
Discovery discover(const std::vector<std::string>& paths, const DiscoveryOptions& options);

// Gives each workspace the name that its place had before, if it had one.
void restore_names(std::vector<WorkspaceFiles>& workspaces,
                   const std::function<std::optional<std::string>(const std::string& place)>& earlier_name);

// Sorts the workspaces by name. Those that share one get a problem; with `force`, the last that was found is kept.
void sort_by_unique_name(std::vector<WorkspaceFiles>& workspaces, bool force);

}  // namespace tfreach::ingest
