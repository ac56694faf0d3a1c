#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "ingest/read/document/file_system.hpp"
#include "preview/limits.hpp"
#include "preview/storage.hpp"

namespace tfreach::preview {

// What the error of a file that lies outside says.
inline constexpr std::string_view kOutsideTree = "it is not a regular file inside the tree";

// One tree of a preview, as a file system that has nothing else.
//
// It resolves each path itself, a name at a time, among the entries that it has listed. So no `..`, absolute path or
// link reaches the operating system, and what leads outside is unknown without having been looked at. Both trees have
// the checkout's path as their `top`, wherever their files are, so that `abspath` and its kin agree in them.
class ConfinedTree final : public ingest::FileSystem {
 public:
  // Amends the listing of a directory, as with the modules that only the other tree has installed.
  using Amendment = std::function<void(const std::string& directory, Storage::Listing& listing)>;

  ConfinedTree(const Path& top, const Storage& storage, ReadingBudget& budget, Amendment amend = nullptr);

  Kind kind_of(const Path& path) const override;
  Path real_path(const Path& path) const override;
  std::vector<Entry> list(const Path& directory, std::error_code& error) const override;
  std::uintmax_t size_of(const Path& file, std::error_code& error) const override;
  std::string read(const Path& file, std::size_t max_size) const override;
  Path top_above(const Path& /*directory*/) const override { return top_; }
  void spend_steps(std::size_t steps) const override { budget_.spend(steps); }
  void count_steps(std::size_t steps) const override { budget_.count_steps(steps); }

  // Of a file of any size. Nothing if it is no file, or cannot be read.
  std::optional<ingest::Fingerprint> fingerprint_of(const Path& file) const;

 private:
  struct Node {
    Storage::Item item;
    std::string path;  // from the top
    Node* parent = nullptr;
    bool is_opened = false;  // it has been listed or read
    bool is_listed = false;
    std::map<std::string, std::unique_ptr<Node>, std::less<>> children;
    std::shared_ptr<const std::string> bytes;  // of a small file, or the target of a link
  };

  struct Found {
    Kind kind = Kind::unknown;
    Node* node = nullptr;  // of a file or a directory
  };

  // These need the lock.
  Found resolve(std::string path) const;
  bool open_directory(Node& directory) const;

  Found find(const Path& path) const;
  std::string absolute(const Node& node) const { return node.path.empty() ? top_ : path_below(top_, node.path); }

  std::string top_;
  ReadingBudget& budget_;
  Amendment amend_;
  mutable std::mutex mutex_;
  mutable Node root_;
  mutable std::size_t files_ = 0;
};

}  // namespace tfreach::preview
