#pragma once

#include <optional>
#include <string>

#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// The Terraform workspace that the path of a raw state names, as the local and the S3 backend lay states out:
// `terraform.tfstate.d/NAME/terraform.tfstate` and `env:/NAME/KEY`. Empty if it names none.
std::string workspace_in_path(const std::string& state_path);

// The value of `terraform.workspace`, where a saved plan's backend, a `cloud` block or `from_path` says it.
std::optional<std::string> selected_workspace(const std::optional<Backend>& backend, const std::string& from_path);

}  // namespace tfreach::ingest
