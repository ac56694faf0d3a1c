#include "ingest/read/terragrunt/unit_files.hpp"

#include <algorithm>
#include <filesystem>

#include "ingest/language/text/paths.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {

namespace fs = std::filesystem;

UnitFiles::UnitFiles(const FileSystem& disk, const std::string& directory)
    : disk_(disk), top_(top_of_checkout(disk, directory, "")) {
  observed_.add(top_);
}

bool UnitFiles::holds(const std::string& path) const { return is_in_directory(path, top_); }

DataFiles::Kind UnitFiles::kind_of(const std::string& path) {
  const auto [entry, is_new] = kinds_.try_emplace(path);
  if (is_new) {
    entry->second = look_at(path);
    observed_.add(std::to_string(static_cast<int>(entry->second)) + path);
  }
  return entry->second;
}

DataFiles::Kind UnitFiles::look_at(const std::string& path) const {
  using enum DataFiles::Kind;
  if (!holds(path) || kinds_.size() > kMaxDataEntries) return unknown;
  // A missing file is judged by the nearest directory above it.
  fs::path real;
  for (fs::path above = path; real.empty() && above.has_relative_path(); above = above.parent_path())
    real = disk_.real_path(above);
  return Checkout::Layout{.areas = {{top_, top_}}}.may_open(real) ? disk_.kind_of(path) : unknown;
}

const std::string* UnitFiles::read(const std::string& path) {
  if (kind_of(path) != DataFiles::Kind::file) return nullptr;
  const auto [entry, is_new] = texts_.try_emplace(path);
  std::optional<std::string>& bytes = entry->second;
  if (is_new) {
    try {
      bytes_read_ += bytes.emplace(disk_.read(path, std::min(kMaxDataFileBytes, kMaxDataBytes - bytes_read_))).size();
    } catch (const WorkspaceError&) {
      bytes.reset();
    }
    observed_.add(bytes ? "read " + *bytes : "not read");
  }
  return bytes ? &*bytes : nullptr;
}

std::optional<std::vector<std::string>> UnitFiles::list(const std::string& path) {
  if (kind_of(path) != DataFiles::Kind::directory) return std::nullopt;
  std::vector<std::string> names;
  std::error_code error;
  for (FileSystem::Entry& entry : disk_.list(path, error)) names.push_back(std::move(entry.name));
  if (error || names.size() > kMaxDataEntries) return std::nullopt;
  std::string all;
  for (const std::string& name : names) all.append(name).push_back('/');
  observed_.add(all);
  return names;
}

std::string FilesFrom::absolute(const std::string& path) const { return path_from(directory_, path); }

std::string path_from(const std::string& directory, const std::string& path) {
  return text::join_paths(path.starts_with('/') ? "" : directory, path);
}

}  // namespace tfreach::ingest
