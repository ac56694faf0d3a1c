#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "ingest/read/inputs.hpp"
#include "schema/provider_facts.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::ingest {

// Reads and merges one workspace's inputs, and adds to `notices` what was skipped in them. Throws a WorkspaceError.
Snapshot read_workspace(const WorkspaceFiles& files, const ReadOptions& options, std::vector<std::string>& notices);

struct Reading {
  std::optional<Snapshot> snapshot;  // nothing if the inputs have the known digest
  std::string digest;                // of the inputs; empty if they have none
  std::optional<Timestamp> captured_at;
};

// The same, but inputs whose digest is known from an earlier reading are not analysed again.
Reading read_unless_known(const WorkspaceFiles& files, const ReadOptions& options, const ProviderFacts& facts,
                          const std::string& known_digest, std::vector<std::string>& notices);

// Reads the one workspace that these files or this directory make up, such as a pull request's plan. Throws an Error
// if they make up none, or several.
Snapshot read_workspace(const std::vector<std::string>& paths, const ReadOptions& options, const ProviderFacts& facts,
                        std::vector<std::string>& notices);

}  // namespace tfreach::ingest
