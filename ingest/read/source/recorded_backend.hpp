#pragma once

#include <optional>
#include <string_view>

#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// The backend that the `tfplan` entry of a saved plan records. Unlike the source, it has what `-backend-config` added,
// and the Terraform workspace. The format is private to Terraform, so anything unexpected gives nothing.
std::optional<Backend> recorded_backend(std::string_view tfplan);

}  // namespace tfreach::ingest
