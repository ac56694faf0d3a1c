#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ingest/read/source/source.hpp"
#include "ingest/read/terragrunt/working_copy.hpp"

namespace tfreach::ingest {

// Which unit to evaluate, and with what.
struct UnitRequest {
  const FileSystem& disk;
  std::string checkout;
  std::string root;  // the unit's directory, relative to the checkout
  std::vector<std::string> named_var_files;
  const std::map<std::string, InputFile>* exports_by_root = nullptr;  // they give the outputs of its dependencies
  std::size_t max_size = 0;                                           // of one of those exports
  bool names_unknowns = false;  // an input that is not known gets a fingerprint, so that two trees can be compared
};

// What a Terragrunt unit adds to the inputs of its workspace: the module, its variables, and its dependencies.
class UnitInput {
 public:
  UnitInput(const UnitRequest& request, UnitCache& cache);

  std::string observed() const;  // stands for all that was read, in the digest of the inputs

  // The same input, with the module that the unit runs in the place of the directory's own files.
  SourceInput with_module(SourceInput input) const;

  // Once the source is read, and in the place of `assign_root_variables`.
  void fill(Workspace& workspace, const SourceInput& source);

 private:
  // A `-var`, which only the var files after it override.
  struct CommandLineVariable {
    UnitSetting setting;
    std::size_t files_before = 0;
  };

  enum class IfMissing { skip, report };

  void evaluate(const std::vector<std::string>& named_var_files);
  void add_extra_arguments(const UnitBlock& block);
  void add_environment(const UnitSetting& env_vars);
  void add_command_line(const UnitSetting& arguments);
  void add_var_file(const UnitSetting& path, IfMissing if_missing);
  std::optional<UnitSetting> given_to(const std::string& variable, const Workspace& workspace);
  std::map<std::string, const Declaration*> variables_of(const Workspace& workspace) const;
  void give_variables(Workspace& workspace);
  void pass_outputs(const PassedOutput& part, const Value& value, Workspace& workspace);
  Dependency& dependency_for(std::size_t number, Workspace& workspace);
  void add_dependency(const UnitDependency& dependency, Workspace& workspace) const;

  std::string checkout_;
  UnitReading reading_;
  UnitConfig config_;
  std::string fault_;                    // why the unit could not be evaluated at all
  std::set<std::string> module_faults_;  // why its module was not read
  std::optional<WorkingCopy> copy_;
  std::vector<UnitDependency> dependencies_;
  std::vector<VarFile> var_files_;
  std::map<std::string, CommandLineVariable> command_line_;
  std::map<std::size_t, std::size_t> positions_;  // in Workspace::dependencies, by those in UnitReading::dependencies
};

}  // namespace tfreach::ingest
