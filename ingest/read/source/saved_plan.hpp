#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace tfreach::ingest {

inline constexpr std::string_view kLockFileName = ".terraform.lock.hcl";

// The parts of a `plan -out` file that can be read without Terraform.
struct SavedPlan {
  std::string name;                                       // of the file, for messages
  std::string plan;                                       // the `tfplan` entry, of which only the backend is read
  std::string state;                                      // raw, after moves and refresh; empty if there is none
  std::map<std::string, std::string, std::less<>> files;  // under `tfconfig/`: `modules.json`, `m-KEY/main.tf`
  std::string lock_file;
};

// Throws a WorkspaceError if the archive is damaged, or unpacks to more than `max_bytes`.
SavedPlan read_saved_plan(std::string name, std::string_view bytes, std::size_t max_bytes, bool with_state);

}  // namespace tfreach::ingest
