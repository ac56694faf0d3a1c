#pragma once

#include <string>
#include <vector>

#include "ingest/read/discovery/classify.hpp"

namespace tfreach::ingest {

// A directory that was searched, or the files that the command line names in one.
struct Folder {
  std::string path;      // as messages show it
  std::string place;     // absolute, without symbolic links in the PATH that led to it; empty for pipes
  std::string relative;  // to that PATH; empty for PATH itself
  bool named = false;    // on the command line: itself, or files in it
  bool has_source = false;
  bool has_unit = false;  // a Terragrunt configuration
  bool was_searched = false;
  std::vector<FoundFile> files;  // in name order, not yet classified
  std::string problem;           // why it could not be searched
};

// Every folder under the paths, each once however many paths or links lead to it.
std::vector<Folder> walk(const std::vector<std::string>& paths);

// Throws an Error if there is no such directory.
std::string place_of_directory(const std::string& path);

}  // namespace tfreach::ingest
