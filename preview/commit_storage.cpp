#include "preview/commit_storage.hpp"

#include <algorithm>
#include <utility>

#include "ingest/read/document/bytes.hpp"
#include "ingest/read/estate/repository.hpp"
#include "schema/error.hpp"

namespace tfreach::preview {

std::optional<Storage::Listing> CommitStorage::list(const std::string& directory) const {
  const auto* entries = git_.directory(commit_, directory);
  if (entries == nullptr) return std::nullopt;
  Listing listing;
  for (const auto& [name, entry] : *entries) {
    listing[name] = entry.is_submodule()   ? submodule(path_below(directory, name), entry.id)
                    : entry.is_link()      ? Item{Type::link, this}
                    : entry.is_directory() ? Item{Type::directory, this}
                                           : Item{Type::file, this};
  }
  listing.erase(".git");
  return listing;
}

// The repository does not hold a submodule's files. The checked-out ones stand in if they are of the same commit;
// otherwise the submodule is unknown.
Storage::Item CommitStorage::submodule(const std::string& path, const std::string& commit) const {
  const bool is_at_hand = checkout_.list(path) && ingest::read_repository(checkout_.on_disk(path)).revision == commit;
  return is_at_hand ? Item{Type::directory, &checkout_} : Item();
}

std::string CommitStorage::target_of(const std::string& link) const {
  return checkout_.from_top(git_.content(git_.find(commit_, link)->id).bytes);
}

// Git LFS, git-crypt and `autocrlf` make a checked-out file differ from what is stored, though nobody edited it.
bool CommitStorage::is_converted_in_checkout(const std::string& file, const std::string& stored) const {
  using namespace std::string_view_literals;
  const Git::Entry* in_head = git_.find(head_, file);
  if (in_head == nullptr || in_head->id != git_.find(commit_, file)->id || !checkout_.has_file(file)) return false;
  if (stored.starts_with("version https://git-lfs") || stored.starts_with("\0GITCRYPT"sv)) return true;
  const std::uintmax_t size = checkout_.size_of(file);
  if (size <= stored.size() || size > 2 * stored.size()) return false;
  std::string text = checkout_.read(file, size);
  std::erase(text, '\r');
  return text == stored;
}

const std::optional<Git::Content>& CommitStorage::content(const std::string& file) const {
  const std::scoped_lock lock(mutex_);
  if (const auto known = contents_.find(file); known != contents_.end()) return known->second;
  Git::Content stored = git_.content(git_.find(commit_, file)->id);
  const bool is_converted = is_converted_in_checkout(file, stored.bytes);
  return contents_[file] = is_converted ? std::nullopt : std::optional(std::move(stored));
}

std::uintmax_t CommitStorage::size_of(const std::string& file) const {
  const std::optional<Git::Content>& stored = content(file);
  return stored ? stored->size : checkout_.size_of(file);
}

std::string CommitStorage::read(const std::string& file, std::size_t max_size) const {
  const std::optional<Git::Content>& stored = content(file);
  if (!stored) return checkout_.read(file, max_size);
  if (stored->size > std::min(max_size, stored->bytes.size())) ingest::refuse_size(file, max_size);
  return stored->bytes;
}

std::optional<ingest::Fingerprint> CommitStorage::fingerprint_of(const std::string& file) const {
  const std::optional<Git::Content>& stored = content(file);
  if (!stored) return checkout_.fingerprint_of(file);
  if (stored->size > stored->bytes.size()) {
    GitProcess blob = git_.stream(git_.find(commit_, file)->id);
    return fingerprint_in_chunks(stored->size, [&](std::size_t count) { return blob.read(count); });
  }
  std::size_t taken = 0;
  return fingerprint_in_chunks(stored->size, [&](std::size_t count) {
    return stored->bytes.substr(std::exchange(taken, taken + count), count);
  });
}

}  // namespace tfreach::preview
