#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingest/workspace/workspace.hpp"

// Modules' addresses as they may be stored.
namespace tfreach::ingest {

// Takes out the user and the password, and masks each parameter but those that choose a version:
// `git::https://me:pw@host/x.git?ref=v1&sshkey=LS0t` gives `git::https://host/x.git?ref=v1&sshkey=***`.
std::string without_credentials(std::string_view source);

// Every declared call, and a Terragrunt unit's own.
std::vector<ModuleCall> write_module_calls(const Workspace& workspace);

}  // namespace tfreach::ingest
