#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/read/document/file_system.hpp"

namespace tfreach::ingest {

// The names of a checkout's files. Paths are relative to its top, which is `.`.
struct FileTree {
  std::filesystem::path top;                                 // absolute, without links
  std::map<std::string, std::set<std::string>> directories;  // each with its files
  std::set<std::string> linked_to;                           // the directories with a file that another links to
  const FileSystem* disk = &whole_disk();

  bool has_file(const std::string& path) const;

  // The directory at this path, by the name that it has in `directories`. Empty if there is none.
  std::string directory_at(const std::string& path) const;
};

// Leaves out what tools generate. A link to a directory is followed if it leads out of the checkout, and not above it.
FileTree list_checkout(const FileSystem& disk, const std::filesystem::path& top, std::vector<std::string>& notices);

// Whether the path is the directory or lies in it.
bool lies_in(std::string_view path, std::string_view directory);

// The text of a regular file of at most `max_size` bytes, without a byte-order mark. Nothing for any other.
std::optional<std::string> read_small_file(const FileSystem& disk, const std::filesystem::path& file,
                                           std::size_t max_size);

}  // namespace tfreach::ingest
