#pragma once

#include <string>

#include "ingest/read/source/source.hpp"

// What a configuration says of the versions of its providers.
namespace tfreach::ingest {

// The text of `.terraform.lock.hcl`, from the saved plan or else from beside the source. Empty if neither has one.
// Throws a WorkspaceError.
std::string load_lock_file(const SourceInput& input);

// Notes the version to which each provider is locked. A file that does not parse gives a warning.
void read_lock_file(std::string text, Workspace& workspace);

// Notes each module's `required_version` and `required_providers`, and the `version` of its `provider` blocks.
void read_provider_constraints(const ModuleTree& tree, Workspace& workspace);

// Notes the providers that the configuration uses and that nothing has named so far. They are HashiCorp's.
void add_implied_providers(Workspace& workspace);

}  // namespace tfreach::ingest
