#pragma once

#include <memory>
#include <string>
#include <vector>

#include "ingest/language/data_files.hpp"
#include "ingest/read/source/module_files.hpp"
#include "ingest/read/source/var_files.hpp"
#include "ingest/read/terragrunt/generated.hpp"
#include "ingest/read/terragrunt/module_location.hpp"

namespace tfreach::ingest {

// The directory in which Terragrunt runs Terraform, without making it: the module's files, the unit's own copied over
// them, and the generated ones over both. Each file is named by where the user has it, relative to the unit.
class WorkingCopy {
 public:
  WorkingCopy(std::string unit, UnitLocation location, std::vector<GeneratedFile> generated);

  const std::string& module_directory() const { return location_.module; }  // empty if there is no module

  std::unique_ptr<ModuleFiles> module_files(bool with_tofu_files, const FileSystem& disk,
                                            InstalledBy installed_by) const;  // which this must outlive
  // `of_module` has paths relative to the module's directory.
  std::shared_ptr<DataFiles> data_files(std::shared_ptr<DataFiles> of_module) const;

  std::vector<std::string> automatic_var_files(UnitFiles& files) const;
  // `path` is absolute, or relative to the working copy. Nothing if there is no such file.
  std::optional<VarFile> var_file(const std::string& path, UnitFiles& files) const;

 private:
  std::string unit_;
  UnitLocation location_;
  std::vector<GeneratedFile> generated_;
};

}  // namespace tfreach::ingest
