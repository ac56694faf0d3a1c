#pragma once

#include <string>
#include <vector>

#include "ingest/read/discovery/discovery.hpp"
#include "ingest/read/input_digest.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

struct ReadOptions {
  bool keep_values = false;  // `--values`
  std::size_t max_size = kDefaultMaxDocumentSize;
};

struct Inputs {
  Workspace workspace;
  InputDigest digest;
};

// Reads and merges one workspace's files, and adds to `notices` what was skipped in them. Throws a WorkspaceError.
Inputs read_inputs(const WorkspaceFiles& files, const ReadOptions& options, std::vector<std::string>& notices);

// The digest alone, which is far quicker.
InputDigest digest_inputs(const WorkspaceFiles& files, const ReadOptions& options, std::vector<std::string>& notices);

}  // namespace tfreach::ingest
