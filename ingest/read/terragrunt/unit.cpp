#include "ingest/read/terragrunt/unit.hpp"

#include <algorithm>
#include <set>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/source/module_files.hpp"
#include "ingest/read/terragrunt/generated.hpp"
#include "ingest/read/terragrunt/module_location.hpp"

namespace tfreach::ingest {
namespace {

bool has_module_files(const std::string& directory, UnitFiles& files) {
  return std::ranges::any_of(files.list(directory).value_or(std::vector<std::string>()), is_configuration_file);
}

void describe_unit(const std::string& top, UnitReading& reading, Unit& unit) {
  const UnitConfig config = evaluate_unit(reading);
  unit.source = config.source.value.text();
  if (const std::string module = locate_module(config, reading).module; !module.empty())
    unit.module_directory = text::relative_path(module, top);
  unit.backend = backend_of_unit(config, generate_files(config, reading), reading);
  std::set<std::string> directories;
  for (const UnitDependency& dependency : dependencies_in_order(config, reading)) {
    if (!dependency.directory.empty()) directories.insert(text::relative_path(dependency.directory, top));
  }
  unit.dependencies.assign(directories.begin(), directories.end());
}

}  // namespace

std::vector<Unit> read_units(const std::string& checkout, const std::vector<std::string>& directories,
                             const FileSystem& disk) {
  const std::string top = disk.real_path(checkout);
  UnitCache cache;
  std::vector<Unit> units;
  std::set<std::string> mere_parents;
  std::set<std::string> templates;
  for (const std::string& directory : directories) {
    UnitReading reading(top, text::join_paths(top, directory), cache, disk);
    for (const std::string& source : sources_of_stack(reading, "unit"))
      templates.insert(path_of_source(source, reading));
    const std::string path = config_file_in(reading.directory, reading.files);
    if (reading.files.kind_of(path) == DataFiles::Kind::absent) continue;
    Unit& unit = units.emplace_back(Unit{.directory = directory});
    try {
      describe_unit(top, reading, unit);
    } catch (const SourceError& fault) {
      reading.problems.insert(fault.what());
    }
    for (const std::string& file : reading.included) {
      const std::string parent = text::directory_name(file);
      if (file == config_file_in(parent, reading.files) && file != path &&
          (reading.directory.starts_with(parent + '/') || !has_module_files(parent, reading.files)))
        mere_parents.insert(parent);
    }
    for (const auto& [file, syntax] : reading.parsed) {
      const bool is_other_unit = file == config_file_in(text::directory_name(file), reading.files) &&
                                 !mere_parents.contains(text::directory_name(file));
      if (!is_other_unit) unit.included.push_back(text::relative_path(file, top));
    }
    // Each starts with the name of a file, relative to the unit.
    for (const std::string& problem : reading.problems) {
      const std::size_t end = std::min(problem.find(':'), problem.size());
      unit.problems.push_back(text::join_paths(directory, problem.substr(0, end)) + problem.substr(end));
    }
  }
  std::erase_if(units, [&](const Unit& unit) {
    const std::string path = text::join_paths(top, unit.directory);
    return mere_parents.contains(path) || templates.contains(path);
  });
  return units;
}

StackInputs read_stack(const std::string& checkout, const std::string& directory, const FileSystem& disk) {
  UnitCache cache;
  UnitReading reading(checkout, text::join_paths(checkout, directory), cache, disk);
  StackInputs stack;
  for (const char* block_type : {"unit", "stack"}) {
    for (const std::string& source : sources_of_stack(reading, block_type)) {
      if (is_local_unit_source(source)) stack.templates.push_back(path_of_source(source, reading));
    }
  }
  stack.observed = reading.files.observed();
  return stack;
}

}  // namespace tfreach::ingest
