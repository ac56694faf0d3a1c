#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ingest/discovery/discovery.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::ingest {

struct ReadOptions {
  bool keep_values = false;  // `--values`
  std::size_t max_size = kDefaultMaxDocumentSize;
};

// Reads and merges one workspace's inputs, and adds to `notices` what was skipped in them. Throws a WorkspaceError.
Snapshot read_workspace(const WorkspaceFiles& files, const ReadOptions& options, std::vector<std::string>& notices);

// The same for the one workspace that these files or this directory make up, as for a pull request's plan.
Snapshot read_workspace(const std::vector<std::string>& paths, const ReadOptions& options,
                        std::vector<std::string>& notices);

}  // namespace tfreach::ingest
