#include "ingest/read/terragrunt/working_copy.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "ingest/language/text/paths.hpp"

namespace tfreach::ingest {
namespace {

// So that messages point at the `generate` block, the file takes the name of Terragrunt's file, and blank lines bring
// its text to the block's line. It keeps its own name where a name decides how to read it, as for JSON or an override.
SourceFile as_source_file(const GeneratedFile& generated) {
  if (generated.path.ends_with(".json") || is_override_file(generated.path) || generated.place.file.ends_with(".json"))
    return {.name = generated.path, .text = generated.text};
  return {.name = generated.place.file,
          .text = std::string(static_cast<std::size_t>(std::max(generated.place.line - 1, 0)), '\n') + generated.text};
}

// Locations are relative to the module's directory, as `path.module` is.
class WorkingModules : public ModuleFiles {
 public:
  WorkingModules(const std::string& unit, const UnitLocation& location, const std::vector<GeneratedFile>& generated,
                 bool with_tofu_files, const FileSystem& disk, InstalledBy installed_by)
      : unit_(unit), module_(location.module), generated_(generated) {
    for (const std::string& directory : {module_, unit, location.working}) {
      if (!directory.empty())
        by_directory_.try_emplace(directory, files_in_directory(directory, with_tofu_files, disk, installed_by));
    }
    order_ = {module_, unit};
    if (!location.working.empty()) installed_in_.push_back(location.working);
    installed_in_.insert(installed_in_.end(), {unit, module_});
  }

  std::optional<std::string> locate(const std::string& key, const ModuleLocation& caller,
                                    const WrittenCall& call) override {
    for (const std::string& directory : call.source.starts_with('.') ? order_ : installed_in_) {
      if (const auto found = by_directory_.at(directory)->locate(key, caller, call))
        return text::relative_path(path_from(directory, *found), module_);
    }
    return std::nullopt;
  }

  std::string installed_version(const std::string& key, const WrittenCall& call) override {
    for (const std::string& directory : installed_in_) {
      if (std::string version = by_directory_.at(directory)->installed_version(key, call); !version.empty())
        return version;
    }
    return "";
  }

  std::vector<SourceFile> read(const ModuleLocation& module) override {
    if (module_.empty()) return {};
    std::map<std::string, SourceFile> by_name;
    for (const std::string& directory : module.key.empty() && unit_ != module_ ? order_ : std::vector{module_}) {
      // Through the unit, so that the files and any error have the names that lead from there.
      const std::string path = text::relative_path(path_from(directory, module.directory), unit_);
      for (SourceFile& file : by_directory_.at(unit_)->read({module.key, path}))
        by_name[text::base_name(file.name)] = std::move(file);
    }
    for (const GeneratedFile& file : generated_) {
      const std::string name = text::base_name(file.path);
      if (text::directory_name(file.path) != module.directory || !is_configuration_file(name)) continue;
      if (!file.keeps_existing || !by_name.contains(name)) by_name[name] = as_source_file(file);
    }
    std::vector<SourceFile> files;
    files.reserve(by_name.size());
    for (auto& [name, file] : by_name) files.push_back(std::move(file));
    return files;
  }

  void count_parts(std::size_t parts) override { by_directory_.at(unit_)->count_parts(parts); }

 private:
  std::string unit_;
  std::string module_;
  const std::vector<GeneratedFile>& generated_;
  std::map<std::string, std::unique_ptr<ModuleFiles>> by_directory_;
  std::vector<std::string> order_;         // in which the files are copied
  std::vector<std::string> installed_in_;  // where `init` may have run, likeliest first
};

class WorkingData : public DataFiles {
 public:
  WorkingData(std::shared_ptr<DataFiles> of_module, std::string unit, const std::vector<GeneratedFile>& generated)
      : files_(std::move(of_module)), unit_(std::move(unit)) {
    for (const GeneratedFile& file : generated) generated_.emplace(file.path, file);
  }

  Kind kind_of(const std::string& path) override {
    return generated_.contains(text::clean_path(path)) ? Kind::file : files_->kind_of(source_of(path));
  }

  const std::string* read(const std::string& path) override {
    const auto generated = generated_.find(text::clean_path(path));
    if (generated == generated_.end()) return files_->read(source_of(path));
    const std::string* existing = generated->second.keeps_existing ? files_->read(source_of(path)) : nullptr;
    return existing != nullptr ? existing : generated->second.is_whole ? &generated->second.text : nullptr;
  }

  std::optional<std::vector<std::string>> list(const std::string& path) override {
    std::set<std::string> names;
    for (const std::string& each : {path, source_of(path)}) {
      if (files_->kind_of(each) == Kind::absent) continue;
      const auto some = files_->list(each);
      if (!some) return std::nullopt;
      names.insert(some->begin(), some->end());
    }
    for (const auto& [name, file] : generated_) {
      if (text::directory_name(name) == text::clean_path(path)) names.insert(text::base_name(name));
    }
    return std::vector(names.begin(), names.end());
  }

  // It lies in Terragrunt's cache, under a name that depends on where the checkout was.
  std::optional<std::string> working_directory() override { return std::nullopt; }

 private:
  std::string source_of(const std::string& path) {
    if (path.starts_with('/') || text::clean_path(path).starts_with("..")) return path;
    const std::string own = text::join_paths(unit_, path);
    return files_->kind_of(own) != Kind::absent ? own : path;
  }

  std::shared_ptr<DataFiles> files_;
  std::string unit_;  // relative to the module
  std::map<std::string, GeneratedFile> generated_;
};

}  // namespace

WorkingCopy::WorkingCopy(std::string unit, UnitLocation location, std::vector<GeneratedFile> generated)
    : unit_(std::move(unit)), location_(std::move(location)), generated_(std::move(generated)) {}

std::unique_ptr<ModuleFiles> WorkingCopy::module_files(bool with_tofu_files, const FileSystem& disk,
                                                       InstalledBy installed_by) const {
  return std::make_unique<WorkingModules>(unit_, location_, generated_, with_tofu_files, disk, installed_by);
}

std::shared_ptr<DataFiles> WorkingCopy::data_files(std::shared_ptr<DataFiles> of_module) const {
  if (!of_module || location_.module.empty()) return of_module;
  return std::make_shared<WorkingData>(std::move(of_module), text::relative_path(unit_, location_.module), generated_);
}

std::vector<std::string> WorkingCopy::automatic_var_files(UnitFiles& files) const {
  std::vector<std::string> names;
  for (const std::string& directory : {unit_, location_.module}) {
    for (std::string& name : files.list(directory).value_or(std::vector<std::string>()))
      names.push_back(std::move(name));
  }
  for (const GeneratedFile& file : generated_) {
    if (text::directory_name(file.path) == ".") names.push_back(file.path);
  }
  return automatic_among(std::move(names));
}

std::optional<VarFile> WorkingCopy::var_file(const std::string& path, UnitFiles& files) const {
  std::string found = path_from(unit_, path);
  if (files.kind_of(found) == DataFiles::Kind::absent && !location_.module.empty())
    found = path_from(location_.module, path);
  const bool exists = files.kind_of(found) != DataFiles::Kind::absent;
  const auto generated = std::ranges::find(generated_, text::clean_path(path), &GeneratedFile::path);
  if (generated != generated_.end() && !(exists && generated->keeps_existing))
    return VarFile{as_source_file(*generated), generated->is_whole ? "" : path + ": some of its text is not known"};
  if (!exists) return std::nullopt;
  const std::string name = text::relative_path(found, unit_);
  const std::string* bytes = files.read(found);
  if (bytes == nullptr) return VarFile{{.name = name}, name + ": it cannot be read, or is not inside the checkout"};
  return VarFile{{.name = name, .text = *bytes}};
}

}  // namespace tfreach::ingest
