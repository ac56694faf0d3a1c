#pragma once

#include <set>
#include <string>
#include <utility>

#include "ingest/analysis/secrets/secret_names.hpp"
#include "ingest/analysis/secrets/secret_reads.hpp"
#include "ingest/analysis/secrets/secret_values.hpp"
#include "ingest/analysis/secrets/unmarked_secrets.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// A top-level attribute of a block's instances.
using BlockAttribute = std::pair<NodeId, std::string>;

// What must not be stored of one workspace: its secret values, and the blocks that hold them.
struct Secrets : SecretValues {
  CopiedOutputs copied_outputs;
  Kept kept = Kept::identifiers;
  // The variables, locals and outputs of the source whose value is sensitive, or is used as a secret.
  ById<NodeId, bool> secret_blocks;
  std::set<BlockAttribute> secret_attributes;  // in which a secret is recorded
  std::set<BlockAttribute> marked_copies;      // of something public, which is left out there and nowhere else

  // Whether the workspace has any, even if no input gives their values.
  bool exist() const;
  // Whether the text holds a secret, or a copy of another state's output that may be one.
  bool hides(std::string_view text) const {
    return is_secret(text) || copied_outputs.occur_in(text, AttributeRole::held);
  }
  // Whether any value that is no secret may be stored.
  bool keeps_values() const { return kept == Kept::values; }
};

// Secrets come from three places: what a plan or a state marks, what its names and resource types give away, and the
// literals that the source uses as secrets.
Secrets find_secrets(const Workspace& workspace, Kept kept);

// Tells which expressions read any of them. Both arguments must outlive it.
SecretReads reads_of(const Secrets& secrets, const Workspace& workspace);

}  // namespace tfreach::ingest
