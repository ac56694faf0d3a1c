#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ingest/read/estate/estate.hpp"
#include "preview/stored.hpp"
#include "preview/tree_files.hpp"

// Which workspace of the base is which of the edited tree, and which of the store.
namespace tfreach::preview {

// One workspace, as the two trees define it.
struct DefinedTwice {
  std::optional<ingest::DefinedWorkspace> base;    // nothing if the edit adds it
  std::optional<ingest::DefinedWorkspace> edited;  // nothing if the edit takes it away
  const StoredDefinition* stored = nullptr;
  bool is_edited = false;        // its source, its var files or the way that it is run differ
  bool may_read_edit = false;    // it may read an edited data file, or a state that no stored link leads to
  bool is_guessed_root = false;  // the edited tree has its directory, and does not take that for a root module

  const ingest::DefinedWorkspace& first() const { return base ? *base : edited.value(); }
  const ingest::DefinedWorkspace& last() const { return edited ? *edited : base.value(); }
};

// The directory from which the store's roots start: the checkout, or one above it in the tree. From there the var
// files and the readers of a root module are found, even if the checkout is only that module.
std::filesystem::path top_of_estate(const TreeFiles& files, std::span<const StoredDefinition> stored);

// The workspaces of both trees, each under its name in the store, or under its own if the store lacks it. `repository`
// is the checkout's URL, or empty.
std::map<std::string, DefinedTwice> match_definitions(const ingest::Estate& base, const ingest::Estate& edited,
                                                      std::span<const StoredDefinition> stored,
                                                      const std::string& repository);

// Where a workspace's state is. Without a backend, it is beside the root module.
std::string state_of(const ingest::DefinedWorkspace& defined);

}  // namespace tfreach::preview
