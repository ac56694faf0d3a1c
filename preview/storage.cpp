#include "preview/storage.hpp"

#include <algorithm>
#include <fstream>

#include "ingest/read/document/bytes.hpp"
#include "ingest/read/estate/file_tree.hpp"
#include "schema/error.hpp"

namespace tfreach::preview {
namespace {

constexpr std::uintmax_t kChunkBytes = std::uintmax_t{1} << 20U;

bool passes_no_link(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::canonical(path, error) == path;
}

}  // namespace

std::string path_below(const std::string& directory, std::string_view name) {
  return directory.empty() ? std::string(name) : (directory + '/').append(name);
}

std::optional<ingest::Fingerprint> fingerprint_in_chunks(
    std::uintmax_t size, const std::function<std::optional<std::string>(std::size_t count)>& take) {
  ingest::Fingerprint all = 0;
  for (std::uintmax_t done = 0; done < size; done += kChunkBytes) {
    const std::optional<std::string> chunk = take(std::min(size - done, kChunkBytes));
    if (!chunk) return std::nullopt;
    all = ingest::combined(all, ingest::fingerprint_of(*chunk));
  }
  return all;
}

std::filesystem::path DirectoryStorage::on_disk(const std::string& path) const {
  return path == place_ ? directory_ : directory_ / path.substr(place_.empty() ? 0 : place_.size() + 1);
}

// A tree that borrows from this storage may ask for a path that is a directory there and a link here. That is refused.
std::optional<Storage::Listing> DirectoryStorage::list(const std::string& directory) const {
  if (!place_.empty() && !ingest::lies_in(directory, place_)) return std::nullopt;
  const std::filesystem::path path = on_disk(directory);
  if (!passes_no_link(path)) return std::nullopt;
  Listing listing;
  std::error_code error;
  for (std::filesystem::directory_iterator next(path, error), end; !error && next != end; next.increment(error)) {
    std::error_code ignored;
    const Type type = next->is_symlink(ignored)        ? Type::link
                      : next->is_regular_file(ignored) ? Type::file
                      : next->is_directory(ignored)    ? Type::directory
                                                       : Type::other;
    listing[next->path().filename()] = {type, this};
  }
  listing.erase(".git");  // which may hold the token with which the checkout was made
  return error ? std::nullopt : std::optional(std::move(listing));
}

std::string DirectoryStorage::target_of(const std::string& link) const {
  std::error_code error;
  return from_top(std::filesystem::read_symlink(on_disk(link), error));
}

std::string DirectoryStorage::from_top(const std::string& target) const {
  if (!target.starts_with('/')) return target;
  const std::string& own = directory_.native();
  return ingest::lies_in(target, own) ? '/' + place_ + target.substr(own.size()) : "";
}

std::uintmax_t DirectoryStorage::size_of(const std::string& file) const {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(on_disk(file), error);
  if (error) throw WorkspaceError(file + ": " + error.message());
  return size;
}

std::string DirectoryStorage::read(const std::string& file, std::size_t max_size) const {
  return ingest::read_bytes(on_disk(file), max_size);
}

std::optional<ingest::Fingerprint> DirectoryStorage::fingerprint_of(const std::string& file) const {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(on_disk(file), error);
  if (error) return std::nullopt;
  std::ifstream stream(on_disk(file), std::ios::binary);
  return fingerprint_in_chunks(size, [&](std::size_t count) {
    std::string chunk(count, '\0');
    stream.read(chunk.data(), static_cast<std::streamsize>(count));
    return stream ? std::optional(std::move(chunk)) : std::nullopt;
  });
}

bool DirectoryStorage::has_file(const std::string& path) const {
  std::error_code error;
  return passes_no_link(on_disk(path)) && std::filesystem::is_regular_file(on_disk(path), error);
}

}  // namespace tfreach::preview
