#include "ingest/read/source/module_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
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

std::string_view stem_of(std::string_view name) { return name.substr(0, name.size() - extension_of(name).size()); }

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

// A saved plan's is a bare array; that of `terraform init` wraps it in an object.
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

bool is_local_source(std::string_view source) { return source.starts_with("./") || source.starts_with("../"); }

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

class DirectoryFiles : public ModuleFiles {
 public:
  DirectoryFiles(const std::string& root, bool with_tofu_files) : root_(root), with_tofu_files_(with_tofu_files) {}

  std::optional<std::string> locate(const std::string& key, const ModuleLocation& caller,
                                    const WrittenCall& call) override {
    const auto record = manifest().find(key);
    std::error_code error;
    const bool is_installed = record != manifest().end() && !is_stale(record->second, call) &&
                              fs::is_directory(root_ / record->second.directory, error);
    const std::string path = with_slashes(call.source);
    if (!is_local_source(path)) return is_installed ? std::optional(record->second.directory) : std::nullopt;
    const fs::path written = (fs::path(caller.directory) / path / "").lexically_normal();
    // An export keeps each module under its key. Its files are still named by where the user has them.
    if (is_installed && record->second.directory == std::string(kInstalledModules) + key) {
      if (caller.directory.starts_with(kInstalledModules)) return record->second.directory;
      const std::string name = (written.has_filename() ? written : written.parent_path()).generic_string();
      if (name != ".") copies_.emplace(name, record->second.directory);
      return name;
    }
    // Links are resolved, as Terraform resolves them, so a loop of them shows as a module that calls itself.
    if (real_root_.empty()) real_root_ = fs::canonical(root_, error);
    const fs::path real = fs::canonical(real_root_ / written, error);
    if (!error && fs::is_directory(real, error)) return real.lexically_relative(real_root_).generic_string();
    return is_installed ? std::optional(record->second.directory) : std::nullopt;
  }

  std::string installed_version(const std::string& key, const WrittenCall& call) override {
    return version_in(manifest(), key, call);
  }

  std::vector<SourceFile> read(const ModuleLocation& module) override {
    const std::set<std::string> names = list(module);
    std::vector<SourceFile> files;
    std::size_t total = 0;
    for (const std::string& name : names) {
      const std::string_view extension = extension_of(name);
      const std::string tofu_name = std::string(stem_of(name)) + (name.ends_with(".json") ? ".tofu.json" : ".tofu");
      if (extension.starts_with(".tf") && names.contains(tofu_name)) continue;
      std::string path = path_in(module, name);
      std::string text = read_source_text(place_of(module) / name, path, total);
      files.push_back({.name = std::move(path), .text = std::move(text)});
    }
    return files;
  }

 private:
  fs::path place_of(const ModuleLocation& module) const {
    const auto copy = copies_.find(module.directory);
    return root_ / (copy == copies_.end() ? module.directory : copy->second);
  }

  std::set<std::string> list(const ModuleLocation& module) const {
    std::set<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(place_of(module), error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
      std::string name = entry->path().filename().string();
      if (!is_configuration_file(name) || (!with_tofu_files_ && extension_of(name).starts_with(".tofu"))) continue;
      if (std::error_code ignored; !entry->is_directory(ignored)) names.insert(std::move(name));
    }
    if (error) throw SourceError(fmt::format("{}: cannot list the directory: {}", module.directory, error.message()));
    return names;
  }

  const Manifest& manifest() {
    if (manifest_) return *manifest_;
    const std::string name = std::string(kInstalledModules) + "modules.json";
    manifest_.emplace();
    std::size_t total = 0;
    if (std::error_code error; fs::exists(root_ / name, error))
      manifest_ = parse_manifest(name, read_source_text(root_ / name, name, total));
    return *manifest_;
  }

  fs::path root_;
  fs::path real_root_;
  bool with_tofu_files_;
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
std::string read_source_text(const fs::path& file, const std::string& name, std::size_t& module_total) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw SourceError(fmt::format("{}: cannot read the file: {}", name, error.message()));
  check_size(name, size, module_total);
  std::string text(size, '\0');
  std::ifstream stream(file, std::ios::binary);
  if (!stream.read(text.data(), static_cast<std::streamsize>(size)) || stream.peek() != EOF) {
    throw SourceError(name + ": cannot read the file, or it changed while it was read");
  }
  return text;
}

std::unique_ptr<ModuleFiles> files_in_directory(const std::string& root, bool with_tofu_files) {
  return std::make_unique<DirectoryFiles>(root, with_tofu_files);
}

std::unique_ptr<ModuleFiles> files_in_saved_plan(const SavedPlan& plan) {
  return std::make_unique<SavedPlanFiles>(plan);
}

bool is_configuration_file(std::string_view name) { return !name.starts_with('.') && !extension_of(name).empty(); }

bool is_override_file(std::string_view name) {
  const std::string_view stem = stem_of(name.substr(name.rfind('/') + 1));
  return stem == "override" || stem.ends_with("_override");
}

}  // namespace tfreach::ingest
