#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ingest/read/terragrunt/unit_cache.hpp"
#include "ingest/read/terragrunt/unit_files.hpp"
#include "ingest/read/terragrunt/unit_values.hpp"

namespace tfreach::ingest {

inline constexpr std::size_t kStepsForUnit = 5'000'000;
inline constexpr std::size_t kMaxConfigDepth = 8;  // of files that `read_terragrunt_config` reads from one another

// An evaluated argument.
struct UnitSetting {
  Value value;  // null if it is not set
  Place place;
};

// The arguments of a block, by their names.
struct UnitBlock {
  std::string label;
  Place place;
  std::map<std::string, UnitSetting, std::less<>> settings;
  std::vector<Value> text_parts;  // of `contents`, where that is a template: some may be known though it is not

  const UnitSetting& setting(std::string_view name) const;
  const Value& operator[](std::string_view name) const { return setting(name).value; }
  Value as_object() const;
};

// What a Terragrunt file says, with its includes merged in.
struct UnitConfig {
  UnitSetting source;
  std::vector<Value> possible_sources;  // the arms of a conditional that could not be decided
  UnitBlock others;                     // the file's own arguments, such as `download_dir`, but not `inputs`
  Value locals = Value::object({});
  Value inputs = Value::object({});
  std::map<std::string, Place, std::less<>> input_places;  // where each input is last set; the empty name for others
  std::optional<UnitBlock> remote_state;
  std::vector<UnitBlock> extra_arguments;
  std::vector<UnitBlock> generates;
  std::vector<std::size_t> dependencies;  // positions in UnitReading::dependencies
  std::vector<UnitSetting> paths;         // of `dependencies` blocks
  Value dependency = Value::object({});   // what `dependency` gives in an expression
};

// A `dependency` block, in the unit or in a file that it reads.
struct UnitDependency {
  std::string name;  // empty for a path in a `dependencies` block
  UnitSetting path;
  std::string directory;  // absolute; empty if the path is not known
  std::shared_ptr<const RecordedOutputs> outputs;
};

// All that the evaluation of one unit's files shares.
struct UnitReading {
  // Both paths are absolute and without links.
  UnitReading(const std::string& checkout, std::string unit_directory, UnitCache& shared,
              const FileSystem& disk = whole_disk())
      : directory(std::move(unit_directory)), files(disk, checkout), cache(shared) {
    context.steps_left = kStepsForUnit;
  }
  ~UnitReading() { files.disk().count_steps(kStepsForUnit - context.steps_left); }

  std::string directory;
  UnitFiles files;
  UnitCache& cache;
  // The outputs of the unit in a directory. Unset, or null, where they are not at hand.
  std::function<std::shared_ptr<const RecordedOutputs>(const std::string& directory)> outputs_of;
  Symbols symbols;  // used only where two trees are compared
  UnitValues values;
  EvaluationContext context;

  std::map<std::string, SourceFile> parsed;     // by their absolute paths; their names are relative to the unit
  std::set<std::string> included;               // those of them that an `include` names
  std::map<std::string, SourceFile> var_files;  // that `read_tfvars_file` read
  std::deque<UnitDependency> dependencies;
  std::map<std::string, Value> configs;  // what `read_terragrunt_config` gave
  std::vector<std::string> open_configs;
  std::set<std::string> problems;
  std::set<std::pair<std::string, Fingerprint>> unevaluated_parts;  // as in a Workspace

  std::string name_of(const std::string& path) const;  // for a message
  void report(const Place& place, const std::string& problem);
  // Reports that a value that matters is not known, and why.
  void report_unknown(const UnitSetting& setting, const std::string& what);
  void note_unevaluated(const Value& value, const std::string& what);
};

// The path of a directory's `terragrunt.hcl.json` or `terragrunt.hcl`.
std::string config_file_in(const std::string& directory, UnitFiles& files);

// The directory of the unit that a dependency's absolute path names. The path may also be that of the unit's file.
std::string unit_directory(const std::string& path, UnitFiles& files);

// Evaluates the unit's own file. Throws a SourceError if it cannot be read, or is past a limit.
UnitConfig evaluate_unit(UnitReading& reading);

// The unit's dependencies: from `dependency` blocks, and then from `dependencies` blocks. Reports each unknown path.
std::vector<UnitDependency> dependencies_in_order(const UnitConfig& config, UnitReading& reading);

// The `source` of each block of this type in the directory's `terragrunt.stack.hcl`, as far as that can be read.
std::vector<std::string> sources_of_stack(UnitReading& reading, const char* block_type);

// `read_terragrunt_config`, for a file that exists.
Value read_config(const std::string& path, UnitReading& reading);

}  // namespace tfreach::ingest
