#pragma once

#include <map>
#include <string>
#include <vector>

#include "ingest/read/estate/source_directory.hpp"
#include "ingest/read/terragrunt/unit.hpp"

namespace tfreach::ingest {

// What a directory with Terraform's files is to the checkout.
struct DirectoryRole {
  enum class Kind {
    root,
    module,        // something calls it
    unit,          // Terragrunt runs it
    shared_files,  // other directories link to its files
    library,       // it looks like a module, though nothing here calls it
    example,
  };
  Kind kind = Kind::module;
  std::string evidence;  // for a root
};

using DirectoryRoles = std::map<std::string, DirectoryRole>;

// `declared` has the directories that Atlantis or HCP Terraform runs, each with the evidence.
DirectoryRoles find_root_modules(const FileTree& tree, const std::map<std::string, SourceDirectory>& directories,
                                 const std::vector<Unit>& units, const std::map<std::string, std::string>& declared);

// The CLI workspaces, `default` among them, for which a root module's directory holds a state.
std::vector<std::string> local_workspaces(const FileTree& tree, const std::string& root);

// Whether a directory on the path is named as one of examples, or of a test's data.
bool is_example_path(const std::string& path);

}  // namespace tfreach::ingest
