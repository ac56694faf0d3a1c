#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "preview/git_process.hpp"

namespace tfreach::preview {

// What a preview asks of a Git repository. Any thread may ask, and each function may throw an Error.
class Git {
 public:
  struct Entry {
    std::string mode;  // in octal, as `100644`
    std::string id;

    bool is_directory() const { return mode.ends_with("40000"); }  // a few tools write it with a leading zero
    bool is_link() const { return mode == "120000"; }
    bool is_submodule() const { return mode == "160000"; }
  };

  explicit Git(std::filesystem::path top) : top_(std::move(top)) {}

  std::string commit_of(const std::string& revision) const;  // empty if it names none

  // The commit at which what is checked out left `commit`, so that later work on that branch is no part of the edit.
  // `name` is for a message.
  std::string merge_base(const std::string& commit, const std::string& name);

  // Null if the commit has no such directory or file. The path is relative to the top, which is empty.
  const std::map<std::string, Entry>* directory(const std::string& commit, const std::string& path);
  const Entry* find(const std::string& commit, const std::string& path);

  // As it is stored: no filter has been run on it.
  struct Content {
    std::uintmax_t size = 0;
    std::string bytes;  // empty if it is too large for any reader
  };
  Content content(const std::string& id);
  // A process whose output is the bytes of a file of any size.
  GitProcess stream(const std::string& id) const { return {top_, {"cat-file", "blob", id}}; }

  // The files and whole directories of the work tree that are not tracked and that `.gitignore` covers.
  std::set<std::string> ignored() const;

 private:
  std::optional<std::string> ask(const std::vector<std::string>& arguments) const;
  const std::map<std::string, Entry>& tree(const std::string& id, std::size_t id_size);

  std::filesystem::path top_;
  std::recursive_mutex mutex_;
  std::optional<GitProcess> objects_;
  std::map<std::string, std::map<std::string, Entry>> trees_;  // by their ids
};

inline constexpr std::size_t kShortCommit = 12;

}  // namespace tfreach::preview
