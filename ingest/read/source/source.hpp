#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "ingest/read/source/checkout_files.hpp"
#include "ingest/read/source/module_tree.hpp"
#include "ingest/read/source/saved_plan.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

struct SourceInput {
  const SavedPlan* saved_plan = nullptr;  // read in preference to the directory, since it is what was planned
  std::string directory;                  // of the root module; empty for none
  bool by_terraform = false;              // a plan shows that Terraform made it, so `.tofu` files played no part
  bool is_only_input = false;             // then source that cannot be read fails the workspace, and is no mere warning
  std::string searched_directory;         // under which `directory` was found
  // For a Terragrunt unit: the files that stand for those of `directory`, and where its module's data files are.
  std::function<std::unique_ptr<ModuleFiles>(bool with_tofu_files)> module_files;
  std::string module_directory;
  const FileSystem* disk = &whole_disk();
  InstalledBy installed_by = InstalledBy::call;
  std::set<ModulePath> left_out;  // the calls to take as not installed
};

struct Source {
  ModuleTree modules;
  std::shared_ptr<CheckoutFiles> data_files;  // null if there are no modules
};

// The parsed modules. Nothing if the source cannot be used.
std::optional<Source> parse_source(const SourceInput& input);

// The same, but it also puts the modules in `workspace.configuration`, in the place of the plan's, and warns of faults.
std::optional<Source> read_source(const SourceInput& input, Workspace& workspace);

}  // namespace tfreach::ingest
