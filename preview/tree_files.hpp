#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "preview/commit_storage.hpp"
#include "preview/confined_tree.hpp"
#include "preview/request.hpp"

namespace tfreach::preview {

// The files of the base and of the edited tree.
//
// A tree is the Git repository that holds the checkout, or without one the checkout itself. What nobody commits is no
// part of an edit, so the trees share it: installed modules and local states, and with `--base` all that Git ignores.
class TreeFiles {
 public:
  // Throws an Error for a request that names no two trees.
  TreeFiles(const Request& request, std::size_t stored_workspaces);

  const ConfinedTree& base() const { return *base_; }
  const ConfinedTree& edited() const { return *edited_; }

  const std::filesystem::path& checkout() const { return checkout_; }  // its real path
  const std::filesystem::path& top() const { return top_; }            // of both trees
  bool is_in_git() const { return is_in_git_; }
  const std::string& base_revision() const { return base_revision_; }  // empty if it is not known
  const std::vector<std::string>& notes() const { return notes_; }

  // Whether the two trees differ in this file, or anywhere under this directory. The path is absolute. No file is too
  // large for it, and what a run of Terraform leaves behind does not count.
  bool differ_at(const std::string& path);

  // The tree of another commit. Null if the checkout's repository does not have it.
  const ConfinedTree* at_revision(const std::string& revision);

 private:
  struct Commit {
    std::unique_ptr<CommitStorage> storage;
    std::unique_ptr<ConfinedTree> tree;
  };

  void open_base_revision(const std::string& name);
  void open_base_directory(const std::string& given);
  const ConfinedTree& open_commit(const std::string& commit);

  std::filesystem::path checkout_;
  std::filesystem::path top_;
  bool is_in_git_ = false;
  ReadingBudget budget_;
  DirectoryStorage checked_out_;
  std::optional<DirectoryStorage> from_;
  std::optional<ConfinedTree> from_tree_;
  Git git_;
  std::string head_;
  std::set<std::string> ignored_;
  std::map<std::string, Commit> commits_;
  const ConfinedTree* base_ = nullptr;
  std::optional<ConfinedTree> edited_;
  std::string base_revision_;
  std::vector<std::string> notes_;
  std::map<std::string, bool> differences_;  // the answers of `differ_at`
};

}  // namespace tfreach::preview
