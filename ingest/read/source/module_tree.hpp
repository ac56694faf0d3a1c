#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "ingest/read/source/definitions.hpp"
#include "ingest/read/source/module_files.hpp"

namespace tfreach::ingest {

// One module of a configuration, whose source was read.
struct CalledModule {
  ModulePath path;
  ModuleLocation location;
  std::shared_ptr<const ModuleDefinitions> source;
  std::size_t parent = 0;
  const Definition* call = nullptr;                       // in the parent; null for the root
  std::map<std::string, std::string> installed_versions;  // of the registry's modules that it calls, by the call's name
};

struct ModuleTree {
  std::vector<CalledModule> modules;  // parents before their children; empty if the root has no files
  std::vector<std::string> missing;   // a message for each module that is not installed
  std::vector<SourceError> errors;    // one for each module that could not be read
  std::vector<SourceError> skipped;   // one for each block that could not be read, in the other modules
};

// Throws a SourceError if the root module cannot be read, or the tree is past a limit. The calls that are `left_out`
// are taken as not installed.
ModuleTree load_module_tree(ModuleFiles& files, const std::set<ModulePath>& left_out = {});

}  // namespace tfreach::ingest
