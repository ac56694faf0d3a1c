#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/read/terragrunt/unit_reading.hpp"
#include "ingest/workspace/configuration.hpp"

namespace tfreach::ingest {

// What a unit's warning says, before the name of the file, if a generated configuration file holds an output.
inline constexpr const char* kOutputIsWritten = "a dependency's output is written into ";

// A file that a `generate` block writes into the module.
struct GeneratedFile {
  std::string path;  // relative to the module
  std::string text;
  Place place;                  // where the text starts in Terragrunt's file
  bool keeps_existing = false;  // a file of that name that someone wrote stays
  bool is_whole = true;         // no part of its text is a stand-in
};

// In a configuration file, each part that is not known becomes an expression that is not known either. So a provider's
// `default_tags` are read even if its role has the account from `get_aws_account_id()`.
std::vector<GeneratedFile> generate_files(const UnitConfig& config, UnitReading& reading);

// From `remote_state`, or else from a generated `backend` or `cloud` block. It lacks the settings that are not known.
std::optional<Backend> backend_of_unit(const UnitConfig& config, const std::vector<GeneratedFile>& generated,
                                       UnitReading& reading);

}  // namespace tfreach::ingest
