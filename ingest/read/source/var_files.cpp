#include "ingest/read/source/var_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <utility>

#include "ingest/read/source/constants.hpp"
#include "ingest/read/source/module_files.hpp"
#include "ingest/read/source/parse_file.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kStepsForVarFiles = 5'000'000;

std::vector<std::string> automatic_var_files(const FileSystem& disk, const std::filesystem::path& directory) {
  std::vector<std::string> names;
  std::error_code error;
  for (FileSystem::Entry& entry : disk.list(directory, error)) names.push_back(std::move(entry.name));
  return automatic_among(std::move(names));
}

// The same shape as the value, with what `of_scalar` gives for each part that is no collection.
template <typename Scalar>
Json json_in_shape_of(const Value& value, JsonArena& arena, const Scalar& of_scalar) {
  if (!value.is_collection()) return of_scalar(value);
  std::vector<Json> items;
  for (const Value& item : value.items()) items.push_back(json_in_shape_of(item, arena, of_scalar));
  if (value.is_sequence()) return arena.array(items);
  std::vector<JsonMember> members;
  members.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) members.push_back({value.key(i), items[i]});
  return arena.object(members);
}

class VarFileReader {
 public:
  explicit VarFileReader(Workspace& workspace) : workspace_(workspace) {
    for (const Declaration& declaration : workspace.configuration.modules.front().declarations) {
      if (declaration.address.kind == NodeKind::variable) declared_.emplace(declaration.address.name, &declaration);
    }
  }

  void start_from_plan() {
    for (const auto& [name, declaration] : declared_) {
      if (workspace_.variables.contains(name)) workspace_.variable_origins[name] = {VariableOrigin::Kind::plan};
    }
  }

  void start_from_defaults() {
    for (const auto& [name, declaration] : declared_) {
      if (declaration->source == nullptr || declaration->source->value == nullptr) continue;
      workspace_.variable_origins[name] = {VariableOrigin::Kind::default_value, declaration->place};
    }
  }

  void read(const VarFile& input) {
    if (!input.problem.empty()) return give_up(input.problem);
    const SourceFile& file = input.file;
    if (!file.body.blocks.empty()) {
      return give_up(
          file.error(file.body.blocks.front().range, "a var file holds only lines of the form `NAME = VALUE`").what());
    }
    for (const hcl::Attribute& attribute : file.body.attributes) assign(attribute, file);
  }

  bool has_given_up() const { return has_given_up_; }
  std::size_t steps_taken() const { return kStepsForVarFiles - steps_left_; }

 private:
  // The file may have set any variable, so no earlier value and no default holds any more.
  void give_up(const std::string& problem) {
    has_given_up_ = true;
    workspace_.variables.clear();
    workspace_.variable_origins.clear();
    workspace_.warn("var-file-error",
                    problem + ". The file was not used, so only the variables that a later file sets are known");
  }

  void assign(const hcl::Attribute& attribute, const SourceFile& file) {
    const auto declared = declared_.find(attribute.name);
    if (declared == declared_.end()) return;  // one file often serves several root modules
    const std::optional<Value> constant = constant_value(*attribute.expr, steps_left_);
    if (!constant) {
      workspace_.variables.erase(attribute.name);
      workspace_.variable_origins.erase(attribute.name);
      workspace_.warn("var-file-error",
                      fmt::format("{}:{}: the value of var.{} is not known. Write it as a constant: a var file "
                                  "cannot refer to anything or call a function",
                                  file.name, attribute.range.line, attribute.name));
      return;
    }
    assign_variable(*declared->second, *constant, {VariableOrigin::Kind::var_file, file.place(attribute.range)},
                    workspace_);
  }

  Workspace& workspace_;
  bool has_given_up_ = false;
  std::size_t steps_left_ = kStepsForVarFiles;
  std::map<std::string, const Declaration*> declared_;
};

}  // namespace

void VarFile::parse() {
  try {
    parse_settings_file(file);
  } catch (const SourceError& error) {
    if (problem.empty()) problem = error.what();
  }
}

bool is_automatic_var_file(std::string_view name) {
  if (name.ends_with(".json")) name.remove_suffix(std::string_view(".json").size());
  return name == "terraform.tfvars" || name.ends_with(".auto.tfvars");
}

std::vector<std::string> automatic_among(std::vector<std::string> names) {
  const auto is_first = [](const std::string& name) {
    return name == "terraform.tfvars" || name == "terraform.tfvars.json";
  };
  std::erase_if(names, [](const std::string& name) { return !is_automatic_var_file(name); });
  std::sort(names.begin(), names.end());
  names.erase(std::unique(names.begin(), names.end()), names.end());
  std::stable_partition(names.begin(), names.end(), is_first);
  return names;
}

std::vector<VarFile> load_var_files(const std::string& directory, const std::vector<std::string>& named,
                                    const FileSystem& disk) {
  std::vector<std::string> names =
      directory.empty() ? std::vector<std::string>() : automatic_var_files(disk, directory);
  names.insert(names.end(), named.begin(), named.end());
  std::vector<VarFile> files;
  std::size_t total = 0;
  for (const std::string& name : names) {
    VarFile& loaded = files.emplace_back(VarFile{.file = {.name = name}});
    try {
      loaded.file.text = read_source_text(disk, std::filesystem::path(directory) / name, name, total);
    } catch (const SourceError& error) {
      loaded.problem = error.what();
    }
  }
  return files;
}

bool assign_root_variables(std::vector<VarFile> files, Workspace& workspace, const FileSystem& disk) {
  for (VarFile& input : files) {
    input.parse();
    workspace.var_files.push_back(input.file);  // it may name a secret, even if it is not used
  }
  if (workspace.configuration.modules.empty()) return true;
  VarFileReader reader(workspace);
  if (has_input(workspace, Origin::plan)) {
    reader.start_from_plan();
  } else {
    reader.start_from_defaults();
    for (const VarFile& file : files) reader.read(file);
  }
  disk.spend_steps(reader.steps_taken());
  return !reader.has_given_up();
}

void assign_variable(const Declaration& variable, const Value& value, VariableOrigin origin, Workspace& workspace) {
  const std::string& name = variable.address.name;
  if (value.is(Value::Kind::opaque) && origin.fingerprint == 0) {
    workspace.variables.erase(name);
    workspace.variable_origins.erase(name);
    return;
  }
  const auto is_unknown = [](const Value& part) { return Json::boolean(!part.is_concrete()); };
  if (!value.is_concrete()) origin.unknown = json_in_shape_of(value, workspace.arena, is_unknown);
  const Json json = workspace.variables[name] = known_part(value, workspace.arena);
  workspace.variable_origins[name] = std::move(origin);
  if (variable.sensitive && !json.is_null()) workspace.marked_values.push_back({json, variable.address});
}

Json known_part(const Value& value, JsonArena& arena) {
  return json_in_shape_of(value, arena, [&](const Value& part) {
    if (part.is(Value::Kind::boolean)) return Json::boolean(part.truth());
    if (part.is(Value::Kind::number)) return arena.number(text_of(part).value_or("0"));
    return part.is(Value::Kind::string) ? arena.string(part.text()) : Json();
  });
}

}  // namespace tfreach::ingest
