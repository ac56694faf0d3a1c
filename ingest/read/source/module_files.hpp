#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/read/document/file_system.hpp"
#include "ingest/read/source/saved_plan.hpp"
#include "ingest/workspace/source_file.hpp"

namespace tfreach::ingest {

inline constexpr std::size_t kMaxSourceFileBytes = std::size_t{32} << 20;

// Where a module is, in the terms of Terraform's manifests.
struct ModuleLocation {
  std::string key;        // the names of its calls, joined by dots; empty for the root
  std::string directory;  // relative to the root module, which is `.`

  static ModuleLocation root() { return {"", "."}; }
  std::string key_of_call(const std::string& name) const { return key.empty() ? name : key + '.' + name; }
};

// What a `module` block asks for. Each is empty unless it is a literal.
struct WrittenCall {
  std::string_view source;
  std::string_view version;
};

// The files of a configuration's modules, wherever they are kept.
class ModuleFiles {
 public:
  virtual ~ModuleFiles() = default;

  // The directory of the module that a call names. Nothing if it is not installed, or another version is.
  virtual std::optional<std::string> locate(const std::string& key, const ModuleLocation& caller,
                                            const WrittenCall& call) = 0;

  // The release of a registry's module that is installed for a call. Empty if none is, or it does not fit the call.
  virtual std::string installed_version(const std::string& key, const WrittenCall& call) = 0;

  // The module's configuration files in name order, not yet parsed. Throws a SourceError.
  virtual std::vector<SourceFile> read(const ModuleLocation& module) = 0;

  // Told of each call's size, for FileSystem::spend_steps.
  virtual void count_parts(std::size_t /*parts*/) {}
};

// The bytes of a file that messages call `name`, whose size is added to `module_total`. Throws a SourceError.
std::string read_source_text(const FileSystem& disk, const std::filesystem::path& file, const std::string& name,
                             std::size_t& module_total);

// How a call of a remote module finds its copy among those that `terraform init` installed.
enum class InstalledBy {
  call,    // the copy for that call, unless it is plainly out of date
  source,  // a copy of that very source, at a version that fits, whichever call it was installed for
};

std::unique_ptr<ModuleFiles> files_in_directory(const std::string& root, bool with_tofu_files,
                                                const FileSystem& disk = whole_disk(),
                                                InstalledBy installed_by = InstalledBy::call);
std::unique_ptr<ModuleFiles> files_in_saved_plan(const SavedPlan& plan);  // which must outlive the result

bool is_local_source(std::string_view source);

// Whether Terraform or OpenTofu loads a file of this name.
bool is_configuration_file(std::string_view name);
bool is_override_file(std::string_view name);

// Whether OpenTofu passes over this configuration file, as it does `x.tf` where the directory also has `x.tofu`.
bool is_shadowed(std::string_view name, const std::set<std::string>& directory);

}  // namespace tfreach::ingest
