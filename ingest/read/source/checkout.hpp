#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "ingest/language/data_files.hpp"
#include "ingest/read/source/module_tree.hpp"

namespace tfreach::ingest {

// Where a workspace's data files may be read.
//
// That is its checkout: the Git repository that holds the root module, or else the directory in which it was searched
// for. It is also the directory of each module. An export brings a copy of the files in `.terraform/checkout`, which
// then stands for all of these; scripts/terraform_export/data_files.py describes it.
class Checkout {
 public:
  // A directory, with all that is in it.
  struct Area {
    std::filesystem::path path;  // absolute, as the configuration would name it
    std::filesystem::path real;  // where it is, without links
  };

  struct Layout {
    std::filesystem::path root;                     // the root module's directory, as Area::path
    std::vector<Area> areas;                        // each after those that hold it
    std::map<std::filesystem::path, bool> modules;  // their directories, and whether their source is there

    bool may_open(const std::filesystem::path& real) const;
    // Whether a file that is missing there was missing for Terraform too. Not so in a module whose own source is
    // missing, as it is beside a saved plan that was taken from its directory.
    bool is_complete_at(const std::filesystem::path& path) const;
  };

  // `directory` is the root module's or the saved plan's. `searched` holds it, or is empty. Throws a SourceError.
  Checkout(std::string directory, std::string searched, const ModuleTree& tree, const FileSystem& disk = whole_disk());

  const FileSystem& disk() const { return *disk_; }

  // Looks at the disk, which most workspaces never need.
  Layout layout() const;

  std::string path_of(const ModuleLocation& module) const;  // `path.module`

  // What a directory of an export's copy held besides the files that were copied.
  std::map<std::string, DataFiles::Kind> omitted_from(const std::filesystem::path& real) const;

  const std::string& manifest() const { return manifest_; }  // of an export's copy; empty without one

 private:
  void read_manifest();

  const FileSystem* disk_;
  std::string directory_;
  std::string searched_;
  std::vector<std::string> module_directories_;

  std::string manifest_;
  std::filesystem::path copy_;
  std::string original_root_;
  std::string original_top_;
  std::map<std::string, std::string> original_directories_;  // by the module's key
  std::map<std::filesystem::path, std::map<std::string, DataFiles::Kind>> omitted_;
};

// The Git repository that holds `root`; or else `searched`, if that does; or else `root`.
std::filesystem::path top_of_checkout(const FileSystem& disk, const std::filesystem::path& root,
                                      const std::string& searched);

// Whether it is the directory or lies in it, by their names alone.
bool is_in_directory(const std::filesystem::path& path, const std::filesystem::path& directory);

}  // namespace tfreach::ingest
