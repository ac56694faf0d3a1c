#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ingest/language/hcl/syntax.hpp"
#include "ingest/read/estate/file_tree.hpp"

namespace tfreach::ingest {

// A run of Terraform that another tool's configuration declares.
struct DeclaredRun {
  std::string root;
  std::string cli_workspace;
  std::vector<std::string> backend_config;
  std::vector<std::string> var_files;
  std::string label;  // tells it from the root's other runs
  std::string evidence;
};

// What the files of one directory say of its part in the checkout.
struct SourceDirectory {
  std::string path;
  bool has_source = false;  // it may have only tests, or a Stack
  bool is_stack = false;
  bool has_provider = false;
  bool has_objects = false;     // a resource, a data source, a module or an output
  bool uses_workspace = false;  // `terraform.workspace`
  std::optional<hcl::Block> backend;
  std::map<std::string, hcl::ExprPtr> variables;  // with their defaults, or null
  std::vector<hcl::Attribute> locals;             // kept only where there is a backend, which may use them
  std::set<std::string> called;                   // the directories that it, or its tests, call as modules
  std::vector<DeclaredRun> hcp_workspaces;        // those that it manages
  std::vector<std::string> problems;              // the files that could not be read
};

// Every directory with Terraform's files, by its path.
std::map<std::string, SourceDirectory> read_source_directories(const FileTree& tree);

}  // namespace tfreach::ingest
