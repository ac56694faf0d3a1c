#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "preview/git.hpp"
#include "preview/storage.hpp"

namespace tfreach::preview {

// The files of a commit, as they would be if it were checked out in the place of `checkout`.
class CommitStorage final : public Storage {
 public:
  // `head` is the commit that is checked out.
  CommitStorage(Git& git, std::string commit, std::string head, const DirectoryStorage& checkout)
      : git_(git), commit_(std::move(commit)), head_(std::move(head)), checkout_(checkout) {}

  std::optional<Listing> list(const std::string& directory) const override;
  std::string target_of(const std::string& link) const override;
  std::uintmax_t size_of(const std::string& file) const override;
  std::string read(const std::string& file, std::size_t max_size) const override;
  std::optional<ingest::Fingerprint> fingerprint_of(const std::string& file) const override;

 private:
  Item submodule(const std::string& path, const std::string& commit) const;
  const std::optional<Git::Content>& content(const std::string& file) const;  // nothing if Git converts the file
  bool is_converted_in_checkout(const std::string& file, const std::string& stored) const;

  Git& git_;
  std::string commit_;
  std::string head_;
  const DirectoryStorage& checkout_;
  mutable std::mutex mutex_;
  mutable std::map<std::string, std::optional<Git::Content>> contents_;  // by path
};

}  // namespace tfreach::preview
