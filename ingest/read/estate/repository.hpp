#pragma once

#include <filesystem>
#include <string>

namespace tfreach::ingest {

struct Repository {
  std::filesystem::path top;  // of its work tree; empty outside Git
  std::string url;            // of `origin`, without credentials
  std::string revision;       // the commit that is checked out
};

// The Git repository that holds the directory, from its files alone. What they do not say stays empty.
Repository read_repository(const std::filesystem::path& directory);

}  // namespace tfreach::ingest
