#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ingest/language/data_files.hpp"
#include "ingest/read/document/file_system.hpp"
#include "ingest/read/source/checkout_files.hpp"

namespace tfreach::ingest {

// The files that one unit's configuration can see: those inside the checkout, by their absolute paths. What lies
// outside, also at the end of a link, is unknown.
class UnitFiles {
 public:
  // The checkout is the Git repository that holds the directory, or else the directory itself.
  UnitFiles(const FileSystem& disk, const std::string& directory);

  const FileSystem& disk() const { return disk_; }
  const std::string& top() const { return top_; }
  bool holds(const std::string& path) const;  // by its name alone

  DataFiles::Kind kind_of(const std::string& path);
  const std::string* read(const std::string& path);                       // null if it cannot be read
  std::optional<std::vector<std::string>> list(const std::string& path);  // sorted

  // A hash of each answer so far. While these stay the same, so does all that was made of them.
  const std::string& observed() const { return observed_.hashes(); }

 private:
  DataFiles::Kind look_at(const std::string& path) const;

  const FileSystem& disk_;
  std::string top_;
  std::map<std::string, DataFiles::Kind> kinds_;
  std::map<std::string, std::optional<std::string>> texts_;
  std::size_t bytes_read_ = 0;
  Observations observed_;
};

// The same files for `file` and its kin, whose paths are relative to one directory.
class FilesFrom : public DataFiles {
 public:
  FilesFrom(UnitFiles& files, std::string directory) : files_(files), directory_(std::move(directory)) {}

  Kind kind_of(const std::string& path) override { return files_.kind_of(absolute(path)); }
  const std::string* read(const std::string& path) override { return files_.read(absolute(path)); }
  std::optional<std::vector<std::string>> list(const std::string& path) override { return files_.list(absolute(path)); }
  std::optional<std::string> working_directory() override { return directory_; }

 private:
  std::string absolute(const std::string& path) const;

  UnitFiles& files_;
  std::string directory_;
};

// The path, cleaned, if it is absolute; else where it leads from the directory.
std::string path_from(const std::string& directory, const std::string& path);

}  // namespace tfreach::ingest
