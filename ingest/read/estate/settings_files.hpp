#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "ingest/read/estate/root_modules.hpp"

namespace tfreach::ingest {

// A backend file or a var file, as one root module sees it.
struct SettingsFile {
  std::string path;                // relative to the root
  std::vector<std::string> words;  // of its path, which may name an environment: `prod` for `envs/prod.backend.hcl`
  std::set<std::string> names;     // that it sets
  bool is_own = false;             // it lies in the root, or is named after it; otherwise several roots may share it
  bool is_common = false;          // it is named as one that serves beside others, like `common.tfvars`
};

struct RootSettings {
  std::vector<SettingsFile> backend_files;
  std::vector<SettingsFile> var_files;  // without those that Terraform loads by itself
};

// The files that each root module may be run with, by the root's path.
//
// What a file sets tells its kind: a backend's settings, or variables that the root declares. A file in a root is that
// root's. Any other is for the roots that are nearest to it: for the one that its path or its `key` names, as
// `vars/prod/network.tfvars` names `stacks/network`, or else for all of them.
std::map<std::string, RootSettings> find_settings_files(const FileTree& tree,
                                                        const std::map<std::string, SourceDirectory>& directories,
                                                        const DirectoryRoles& roles, const std::vector<Unit>& units,
                                                        std::vector<std::string>& notices);

// The words of a name that may tell an environment: not `tfvars` or `backend`, nor those of the root's own path.
std::vector<std::string> environment_words(const std::string& name, const std::string& root);

}  // namespace tfreach::ingest
