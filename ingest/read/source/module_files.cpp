#include "ingest/read/source/module_files.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "ingest/language/hcl/json_value.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "ingest/workspace/module_versions.hpp"
#include "schema/requirement.hpp"

namespace tfreach::ingest {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxModuleBytes = 4 * kMaxSourceFileBytes;
// What a call costs, in the steps of FileSystem::spend_steps. Each call keeps a copy of its module's blocks, so the
// cost stands for memory more than for time.
constexpr std::size_t kStepsOfCall = 200;
constexpr std::size_t kPartsOfStep = 2;
constexpr std::size_t kSourceBytesOfStep = 16;  // in comparing the `source` of two calls
constexpr std::string_view kInstalledModules = ".terraform/modules/";

struct ManifestRecord {
  std::string source;
  std::string version;
  std::string directory;
};

using Manifest = std::map<std::string, ManifestRecord, std::less<>>;  // by key

std::string_view extension_of(std::string_view name) {
  for (const std::string_view extension : {".tf", ".tf.json", ".tofu", ".tofu.json"}) {
    if (name.ends_with(extension)) return extension;
  }
  return {};
}

std::string_view configuration_stem(std::string_view name) {
  return name.substr(0, name.size() - extension_of(name).size());
}

std::string with_slashes(std::string_view path) {
  std::string text(path);
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

std::string path_in(const ModuleLocation& module, std::string_view name) {
  return module.directory == "." ? std::string(name) : module.directory + "/" + std::string(name);
}

void check_size(const std::string& name, std::size_t size, std::size_t& module_total) {
  if (size > kMaxSourceFileBytes) {
    throw SourceError(fmt::format("{}: the file is past the limit of {} MiB", name, kMaxSourceFileBytes >> 20));
  }
  if ((module_total += size) > kMaxModuleBytes) {
    throw SourceError(fmt::format("{}: the module is past the limit of {} MiB", name, kMaxModuleBytes >> 20));
  }
}

// A saved plan's manifest is a bare array of records. `terraform init` wraps the array in an object.
Manifest parse_manifest(const std::string& name, std::string_view text) {
  try {
    const hcl::Expr root = hcl::parse_json_value(text);
    const hcl::Expr* wrapped = hcl::find_member(root, "Modules");
    Manifest manifest;
    for (const hcl::Expr& record : (wrapped != nullptr ? *wrapped : root).operands) {
      const auto member = [&](const char* key) {
        return std::string(hcl::literal_text(hcl::find_member(record, key)));
      };
      if (member("Dir").empty()) continue;
      manifest[member("Key")] = {with_slashes(member("Source")), member("Version"), with_slashes(member("Dir"))};
    }
    return manifest;
  } catch (const hcl::SyntaxError& error) {
    throw SourceError(fmt::format("{}: byte {}: {}", name, error.offset(), error.what()));
  }
}

// Whether the call has changed since `terraform init`. Terraform respells remote sources, so only some changes show.
bool is_stale(const ManifestRecord& record, const WrittenCall& call) {
  const std::string source = with_slashes(call.source);
  if (source.empty() || record.source.empty()) return false;
  if (is_local_source(source) != is_local_source(record.source)) return true;
  if (is_local_source(source)) {
    return (fs::path(source) / "").lexically_normal() != (fs::path(record.source) / "").lexically_normal();
  }
  const auto without_build = [](std::string_view version) { return version.substr(0, version.find('+')); };
  const std::string_view pinned = without_build(pinned_version(call.version));
  return (!pinned.empty() && !record.version.empty() && pinned != without_build(record.version)) ||
         source_parameter(source, "ref") != source_parameter(record.source, "ref");
}

// The manifest has a registry's address with its host in front.
std::string version_in(const Manifest& manifest, const std::string& key, const WrittenCall& call) {
  const auto found = manifest.find(key);
  if (found == manifest.end()) return "";
  const ManifestRecord& record = found->second;
  const bool fits = record.source.ends_with(call.source) && !is_stale(record, call) &&
                    Requirement{"", call.version}.admits(record.version);
  return fits ? record.version : "";
}

// What is left of an address without the parts that Terraform adds or moves when it respells one. So
// `github.com/acme/vpc` has the words of `git::https://github.com/acme/vpc.git`.
std::multiset<std::string> words_of_source(std::string source) {
  static const RE2 kAdded(R"(^(\w+::)?(\w+://)?(git@)?(registry\.(terraform\.io|opentofu\.org)/)?|\.git\b)");
  static const RE2 kWord(R"(((?:\d+\.\d+(?:\.\d+)*|[^/:?&.])+))");
  RE2::GlobalReplace(&source, kAdded, "");
  std::multiset<std::string> words;
  re2::StringPiece rest(source);
  for (std::string word; RE2::FindAndConsume(&rest, kWord, &word);) words.insert(word);
  return words;
}

bool is_copy_of(const ManifestRecord& record, const WrittenCall& call) {
  return !is_stale(record, call) && (record.version.empty() || Requirement{"", call.version}.admits(record.version)) &&
         (record.source == call.source || words_of_source(record.source) == words_of_source(std::string(call.source)));
}

class DirectoryFiles : public ModuleFiles {
 public:
  DirectoryFiles(const std::string& root, bool with_tofu_files, const FileSystem& disk, InstalledBy installed_by)
      : disk_(disk), root_(root), with_tofu_files_(with_tofu_files), installed_by_(installed_by) {}

  std::optional<std::string> locate(const std::string& key, const ModuleLocation& caller,
                                    const WrittenCall& call) override {
    const auto record = manifest().find(installed_key(key, call));
    const bool is_installed = record != manifest().end() && !is_stale(record->second, call) &&
                              disk_.kind_of(root_ / record->second.directory) == FileSystem::Kind::directory;
    const std::string path = with_slashes(call.source);
    if (!is_local_source(path)) return is_installed ? std::optional(record->second.directory) : std::nullopt;
    const fs::path written = (fs::path(caller.directory) / path / "").lexically_normal();
    // An export keeps each module under its key. Its files are still named by where the user has them.
    if (is_installed && record->second.directory == std::string(kInstalledModules) + key) {
      if (caller.directory.starts_with(kInstalledModules)) return record->second.directory;
      std::string name = (written.has_filename() ? written : written.parent_path()).generic_string();
      if (name != ".") copies_.emplace(name, record->second.directory);
      return name;
    }
    // Links are resolved, as Terraform resolves them, so a loop of them shows as a module that calls itself.
    if (real_root_.empty()) real_root_ = disk_.real_path(root_);
    const fs::path real = disk_.real_path(real_root_ / written);
    if (!real.empty() && disk_.kind_of(real) == FileSystem::Kind::directory)
      return real.lexically_relative(real_root_).generic_string();
    return is_installed ? std::optional(record->second.directory) : std::nullopt;
  }

  std::string installed_version(const std::string& key, const WrittenCall& call) override {
    return version_in(manifest(), installed_key(key, call), call);
  }

  std::vector<SourceFile> read(const ModuleLocation& module) override {
    const std::set<std::string> names = list(module);
    std::vector<SourceFile> files;
    std::size_t total = 0;
    for (const std::string& name : names) {
      if (is_shadowed(name, names)) continue;
      std::string path = path_in(module, name);
      std::string text = read_source_text(disk_, place_of(module) / name, path, total);
      files.push_back({.name = std::move(path), .text = std::move(text)});
    }
    return files;
  }

  void count_parts(std::size_t parts) override { disk_.spend_steps(kStepsOfCall + parts / kPartsOfStep); }

 private:
  // The key under which the manifest has the module of this call. If there is none, a key that no record can have.
  std::string installed_key(const std::string& key, const WrittenCall& call) {
    if (installed_by_ == InstalledBy::call || call.source.empty() || is_local_source(call.source)) return key;
    const auto fits = [&](const auto& record) {
      disk_.spend_steps(1 + (record.second.source.size() + call.source.size()) / kSourceBytesOfStep);
      return !record.first.empty() && is_copy_of(record.second, call);
    };
    const auto own = manifest().find(key);
    const auto found = own != manifest().end() && fits(*own) ? own : std::ranges::find_if(manifest(), fits);
    return found != manifest().end() ? found->first : key + '?';
  }

  fs::path place_of(const ModuleLocation& module) const {
    const auto copy = copies_.find(module.directory);
    return root_ / (copy == copies_.end() ? module.directory : copy->second);
  }

  std::set<std::string> list(const ModuleLocation& module) const {
    std::set<std::string> names;
    std::error_code error;
    for (auto& [name, kind, is_link] : disk_.list(place_of(module), error)) {
      if (!is_configuration_file(name) || (!with_tofu_files_ && extension_of(name).starts_with(".tofu"))) continue;
      if (kind != FileSystem::Kind::directory) names.insert(std::move(name));
    }
    if (error) throw SourceError(fmt::format("{}: cannot list the directory: {}", module.directory, error.message()));
    return names;
  }

  const Manifest& manifest() {
    if (manifest_) return *manifest_;
    const std::string name = std::string(kInstalledModules) + "modules.json";
    manifest_.emplace();
    std::size_t total = 0;
    if (disk_.kind_of(root_ / name) == FileSystem::Kind::file)
      manifest_ = parse_manifest(name, read_source_text(disk_, root_ / name, name, total));
    return *manifest_;
  }

  const FileSystem& disk_;
  fs::path root_;
  fs::path real_root_;
  bool with_tofu_files_;
  InstalledBy installed_by_;
  std::optional<Manifest> manifest_;
  std::map<std::string, std::string> copies_;  // a local module's directory, to where an export has its files
};

class SavedPlanFiles : public ModuleFiles {
 public:
  explicit SavedPlanFiles(const SavedPlan& plan) : plan_(plan) {
    const auto manifest = plan.files.find("modules.json");
    if (manifest != plan.files.end()) manifest_ = parse_manifest(plan.name + ": modules.json", manifest->second);
  }

  std::optional<std::string> locate(const std::string& key, const ModuleLocation& /*caller*/,
                                    const WrittenCall& /*call*/) override {
    const auto record = manifest_.find(key);
    return record == manifest_.end() ? std::nullopt : std::optional(record->second.directory);
  }

  std::string installed_version(const std::string& key, const WrittenCall& call) override {
    return version_in(manifest_, key, call);
  }

  std::vector<SourceFile> read(const ModuleLocation& module) override {
    const std::string folder = "m-" + module.key + "/";
    std::vector<SourceFile> files;
    std::size_t total = 0;
    for (auto entry = plan_.files.lower_bound(folder); entry != plan_.files.end() && entry->first.starts_with(folder);
         ++entry) {
      const std::string_view name = std::string_view(entry->first).substr(folder.size());
      if (!is_configuration_file(name)) continue;
      check_size(path_in(module, name), entry->second.size(), total);
      files.push_back({.name = path_in(module, name), .text = entry->second});
    }
    return files;
  }

 private:
  const SavedPlan& plan_;
  Manifest manifest_;
};

}  // namespace

// Asking for the size first also refuses a pipe or a device, which could block for ever.
std::string read_source_text(const FileSystem& disk, const fs::path& file, const std::string& name,
                             std::size_t& module_total) {
  std::error_code error;
  const std::uintmax_t size = disk.size_of(file, error);
  if (error) throw SourceError(fmt::format("{}: cannot read the file: {}", name, error.message()));
  check_size(name, size, module_total);
  try {
    return disk.read(file, size);
  } catch (const WorkspaceError&) {
    throw SourceError(name + ": cannot read the file, or it changed while it was read");
  }
}

std::unique_ptr<ModuleFiles> files_in_directory(const std::string& root, bool with_tofu_files, const FileSystem& disk,
                                                InstalledBy installed_by) {
  return std::make_unique<DirectoryFiles>(root, with_tofu_files, disk, installed_by);
}

std::unique_ptr<ModuleFiles> files_in_saved_plan(const SavedPlan& plan) {
  return std::make_unique<SavedPlanFiles>(plan);
}

bool is_local_source(std::string_view source) { return source.starts_with("./") || source.starts_with("../"); }

bool is_configuration_file(std::string_view name) { return !name.starts_with('.') && !extension_of(name).empty(); }

bool is_override_file(std::string_view name) {
  const std::string_view stem = configuration_stem(name.substr(name.rfind('/') + 1));
  return stem == "override" || stem.ends_with("_override");
}

bool is_shadowed(std::string_view name, const std::set<std::string>& directory) {
  return extension_of(name).starts_with(".tf") &&
         directory.contains(std::string(configuration_stem(name)) + (name.ends_with(".json") ? ".tofu.json" : ".tofu"));
}

}  // namespace tfreach::ingest
