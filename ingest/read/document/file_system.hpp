#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

#include "ingest/language/data_files.hpp"

namespace tfreach::ingest {

// The only way by which the readers of a checkout reach its files. An ingest gives them the disk. A preview gives them
// one tree of a pull request, which may be a Git revision, and which has nothing outside it. Any thread may ask.
class FileSystem {
 public:
  using Path = std::filesystem::path;
  using Kind = DataFiles::Kind;  // a pipe or a device is `unknown`, since reading one could block for ever

  struct Entry {
    std::string name;
    Kind kind = Kind::unknown;
    bool is_link = false;
  };

  virtual ~FileSystem() = default;

  // All of these follow links.
  virtual Kind kind_of(const Path& path) const = 0;
  virtual Path real_path(const Path& path) const = 0;  // absolute and without links; empty if there is no such file
  virtual std::vector<Entry> list(const Path& directory, std::error_code& error) const = 0;  // by name
  virtual std::uintmax_t size_of(const Path& file, std::error_code& error) const = 0;        // of a regular file
  virtual std::string read(const Path& file, std::size_t max_size) const = 0;                // throws a WorkspaceError

  // The top of the Git repository that holds the directory. Empty if none does.
  virtual Path top_above(const Path& directory) const = 0;

  // The total work of reading these files may have a limit, in steps of evaluation. Past it, each question throws an
  // Error, and so does `spend_steps`, which is for work that is about to be done. `count_steps` is for work that was.
  virtual void spend_steps(std::size_t /*steps*/) const {}
  virtual void count_steps(std::size_t /*steps*/) const {}
};

const FileSystem& whole_disk();

}  // namespace tfreach::ingest
