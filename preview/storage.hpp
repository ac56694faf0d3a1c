#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "ingest/language/symbol.hpp"

namespace tfreach::preview {

// Where the files of a tree are kept. A path is relative to the top, which is empty. Nothing here follows a link.
// Any thread may ask.
class Storage {
 public:
  enum class Type : std::uint8_t { file, directory, link, other };

  struct Item {
    Type type = Type::other;
    const Storage* storage = nullptr;  // where the entry, and all that is under it, is kept
  };
  using Listing = std::map<std::string, Item>;

  virtual ~Storage() = default;

  virtual std::optional<Listing> list(const std::string& directory) const = 0;  // without `.git`
  // These take only a path that a listing gave. `size_of` and `read` throw a WorkspaceError.
  virtual std::string target_of(const std::string& link) const = 0;  // an absolute one starts at the top: `/a/b`
  virtual std::uintmax_t size_of(const std::string& file) const = 0;
  virtual std::string read(const std::string& file, std::size_t max_size) const = 0;
  // Of a file of any size, and the same in every storage for the same bytes. Nothing if the file cannot be read.
  virtual std::optional<ingest::Fingerprint> fingerprint_of(const std::string& file) const = 0;
};

class DirectoryStorage final : public Storage {
 public:
  // `directory` is a real path. Its files appear at the path `place` of the tree, and the storage has nothing outside
  // that.
  explicit DirectoryStorage(std::filesystem::path directory, std::string place = "")
      : directory_(std::move(directory)), place_(std::move(place)) {}

  std::optional<Listing> list(const std::string& directory) const override;
  std::string target_of(const std::string& link) const override;
  std::uintmax_t size_of(const std::string& file) const override;
  std::string read(const std::string& file, std::size_t max_size) const override;
  std::optional<ingest::Fingerprint> fingerprint_of(const std::string& file) const override;

  bool has_file(const std::string& path) const;  // a regular one, with no link on the way
  // A link's text as `target_of` gives it. Empty if it is absolute and leads out of this directory.
  std::string from_top(const std::string& target) const;
  std::filesystem::path on_disk(const std::string& path) const;

 private:
  std::filesystem::path directory_;
  std::string place_;
};

std::string path_below(const std::string& directory, std::string_view name);

// The fingerprint of `size` bytes, of which only a chunk is in memory at a time. `take(count)` gives the next `count`
// bytes, or nothing if it cannot.
std::optional<ingest::Fingerprint> fingerprint_in_chunks(
    std::uintmax_t size, const std::function<std::optional<std::string>(std::size_t count)>& take);

}  // namespace tfreach::preview
