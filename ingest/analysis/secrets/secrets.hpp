#pragma once

#include <string_view>

#include "ingest/analysis/secrets/secret_values.hpp"
#include "ingest/analysis/secrets/unmarked_secrets.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// What must not be stored of one workspace: its secret values, and the blocks that hold them.
struct Secrets : SecretValues {
  CopiedOutputs copied_outputs;
  bool keep_values = false;  // `ingest --values`: a value that is no secret may be stored
  // The variables, locals and outputs of the source whose value is sensitive, or is used as a secret.
  ById<NodeId, bool> secret_blocks;
};

// Secrets come from three places: what a plan or a state marks, what its names and resource types give away, and the
// literals that the source uses as secrets.
Secrets find_secrets(const Workspace& workspace, bool keep_values);

// Whether an argument, attribute, variable or key of this name usually holds a secret: `password`, `api_token`.
bool is_secret_name(std::string_view name);

// Whether an argument or attribute at this path holds an identifier or a tag, which a store keeps by default.
bool is_identifier_path(std::string_view path);

}  // namespace tfreach::ingest
