#include "ingest/read/document/file_system.hpp"

#include <algorithm>

#include "ingest/read/document/bytes.hpp"

namespace tfreach::ingest {
namespace {

class WholeDisk final : public FileSystem {
 public:
  Kind kind_of(const Path& path) const override {
    std::error_code error;
    switch (std::filesystem::status(path, error).type()) {
      case std::filesystem::file_type::regular: return Kind::file;
      case std::filesystem::file_type::directory: return Kind::directory;
      case std::filesystem::file_type::not_found: return Kind::absent;
      default: return Kind::unknown;
    }
  }

  Path real_path(const Path& path) const override {
    std::error_code error;
    return std::filesystem::canonical(path, error);
  }

  // An entry knows its own type, so only a link costs a further system call.
  std::vector<Entry> list(const Path& directory, std::error_code& error) const override {
    std::vector<Entry> entries;
    for (std::filesystem::directory_iterator next(directory, error), end; !error && next != end;
         next.increment(error)) {
      std::error_code ignored;
      const Kind kind = next->is_regular_file(ignored) ? Kind::file
                        : next->is_directory(ignored)  ? Kind::directory
                                                       : Kind::unknown;
      entries.push_back({next->path().filename(), kind, next->is_symlink(ignored)});
    }
    std::ranges::sort(entries, {}, &Entry::name);
    return entries;
  }

  std::uintmax_t size_of(const Path& file, std::error_code& error) const override {
    return std::filesystem::file_size(file, error);
  }

  std::string read(const Path& file, std::size_t max_size) const override { return read_bytes(file, max_size); }

  Path top_above(const Path& directory) const override {
    for (Path above = directory; above.has_relative_path(); above = above.parent_path()) {
      if (std::error_code error; std::filesystem::exists(above / ".git", error)) return above;
    }
    return {};
  }
};

}  // namespace

const FileSystem& whole_disk() {
  static const WholeDisk kDisk;
  return kDisk;
}

}  // namespace tfreach::ingest
