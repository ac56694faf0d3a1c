#include "ingest/read/estate/file_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/document/bytes.hpp"
#include "ingest/read/document/file_names.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxCheckoutEntries = 2'000'000;

// The output of `tfreach-export` has copies of root modules, which would pass for second users of each state.
bool holds_exports(const FileSystem& disk, const fs::path& directory) {
  const FileSystem::Kind kind = disk.kind_of(directory / ".terraform/tfreach-export");
  return kind == FileSystem::Kind::file || kind == FileSystem::Kind::directory;
}

class CheckoutLister {
 public:
  CheckoutLister(const FileSystem& disk, const fs::path& top, std::vector<std::string>& notices)
      : tree_{.top = top, .disk = &disk}, notices_(notices) {}

  FileTree run() {
    for (pending_.emplace_back("."); !pending_.empty(); pending_.pop_front()) list(pending_.front());
    return std::move(tree_);
  }

 private:
  void list(const std::string& directory) {
    std::set<std::string>& files = tree_.directories[directory];
    std::error_code error;
    const fs::path path = tree_.top / directory;
    std::vector<FileSystem::Entry> entries = tree_.disk->list(path, error);
    if ((count_ += entries.size()) > kMaxCheckoutEntries) {
      throw Error(ErrorCode::limit,
                  fmt::format("{}: the checkout is past the limit of {} files. Name the part of it that has Terraform",
                              tree_.top.string(), kMaxCheckoutEntries));
    }
    if (error) notices_.push_back(fmt::format("{} cannot be searched: {}", directory, error.message()));
    for (auto& [name, kind, is_link] : entries) {
      const fs::path target = is_link ? tree_.disk->real_path(path / name) : fs::path();
      if (kind != FileSystem::Kind::directory) {
        const std::string other = target.parent_path().lexically_relative(tree_.top);
        if (!target.empty() && other != directory) tree_.linked_to.insert(other);
        files.insert(std::move(name));
      } else if (!is_skipped_directory(name) && name != "node_modules" && !holds_exports(*tree_.disk, path / name) &&
                 (target.empty() || is_new_place(target))) {
        pending_.push_back(text::join_paths(directory, name));
      }
    }
  }

  bool is_new_place(const fs::path& target) {
    const auto overlaps = [&](const std::string& other) {
      return lies_in(target.string(), other) || lies_in(other, target.string());
    };
    if (target == "/" || overlaps(tree_.top) || std::ranges::any_of(followed_, overlaps)) return false;
    followed_.push_back(target);
    return true;
  }

  FileTree tree_;
  std::vector<std::string>& notices_;
  std::deque<std::string> pending_;
  std::vector<std::string> followed_;
  std::size_t count_ = 0;
};

}  // namespace

bool FileTree::has_file(const std::string& path) const {
  const auto found = directories.find(text::directory_name(path));
  return found != directories.end() && found->second.contains(text::base_name(path));
}

std::string FileTree::directory_at(const std::string& path) const {
  std::string name = text::clean_path(path);
  if (directories.contains(name)) return name;
  name = disk->real_path(top / name).lexically_relative(top);
  return directories.contains(name) ? name : "";
}

FileTree list_checkout(const FileSystem& disk, const fs::path& top, std::vector<std::string>& notices) {
  return CheckoutLister(disk, top, notices).run();
}

bool lies_in(std::string_view path, std::string_view directory) {
  return directory == "." ||
         (path.starts_with(directory) && (path.size() == directory.size() || path[directory.size()] == '/'));
}

std::optional<std::string> read_small_file(const FileSystem& disk, const fs::path& file, std::size_t max_size) {
  if (disk.kind_of(file) != FileSystem::Kind::file) return std::nullopt;
  try {
    return unpack_text(disk.read(file, max_size), file, max_size);
  } catch (const WorkspaceError&) {
    return std::nullopt;
  }
}

}  // namespace tfreach::ingest
