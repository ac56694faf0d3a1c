#include "preview/confined_tree.hpp"

#include <utility>

#include "ingest/read/estate/file_tree.hpp"
#include "schema/error.hpp"
#include "schema/tsv.hpp"

namespace tfreach::preview {
namespace {

constexpr int kMaxLinksInPath = 40;  // as in Linux
constexpr std::size_t kMaxPathBytes = 4096;
constexpr std::size_t kBytesOfStep = 64;  // whoever reads a file goes on to parse or hash it
constexpr std::size_t kMaxKeptFileBytes = std::size_t{1} << 20U;

class TreeErrors final : public std::error_category {
 public:
  const char* name() const noexcept override { return "tree"; }
  std::string message(int /*code*/) const override { return std::string(kOutsideTree); }
};

std::error_code error_for(ingest::FileSystem::Kind found) {
  static const TreeErrors kErrors;
  return found == ingest::FileSystem::Kind::absent ? std::make_error_code(std::errc::no_such_file_or_directory)
                                                   : std::error_code(1, kErrors);
}

}  // namespace

ConfinedTree::ConfinedTree(const Path& top, const Storage& storage, ReadingBudget& budget, Amendment amend)
    : top_(top == "/" ? "/." : top),
      budget_(budget),
      amend_(std::move(amend)),
      root_{.item = {Storage::Type::directory, &storage}} {}

bool ConfinedTree::open_directory(Node& directory) const {
  if (directory.is_opened) return directory.is_listed;
  std::optional<Storage::Listing> listing = directory.item.storage->list(directory.path);
  if (listing && amend_) amend_(directory.path, *listing);
  if (listing) budget_.check_files(files_ += listing->size());
  for (const auto& [name, item] : listing.value_or(Storage::Listing()))
    directory.children[name] = std::make_unique<Node>(Node{item, path_below(directory.path, name), &directory});
  directory.is_opened = true;
  return directory.is_listed = listing.has_value();
}

ConfinedTree::Found ConfinedTree::resolve(std::string path) const {
  if (!ingest::lies_in(path, top_) || path.size() > kMaxPathBytes) return {};
  Node* at = &root_;
  int links = 0;
  for (std::string_view rest = std::string_view(path).substr(top_.size()); !rest.empty();) {
    const std::string_view name = take_field(rest, '/');
    if (name.empty() || name == ".") continue;
    if (at->item.type != Storage::Type::directory) return {Kind::absent};
    if (name == "..") {
      if (at->parent == nullptr) return {};
      at = at->parent;
      continue;
    }
    if (!open_directory(*at)) return {};
    const auto child = at->children.find(name);
    if (child == at->children.end()) return {name == ".git" ? Kind::unknown : Kind::absent};
    Node& next = *child->second;
    if (next.item.type == Storage::Type::other) return {};
    if (next.item.type != Storage::Type::link) {
      at = &next;
      continue;
    }
    if (!next.bytes) next.bytes = std::make_shared<const std::string>(next.item.storage->target_of(next.path));
    if (next.bytes->empty() || ++links > kMaxLinksInPath) return {};
    budget_.spend(1 + (next.bytes->size() + rest.size()) / kBytesOfStep);
    if (next.bytes->starts_with('/')) at = &root_;
    path = (*next.bytes + '/').append(rest);
    rest = path;
  }
  return {at->item.type == Storage::Type::file ? Kind::file : Kind::directory, at};
}

ConfinedTree::Found ConfinedTree::find(const Path& path) const {
  budget_.spend(1 + path.native().size() / kBytesOfStep);
  const std::scoped_lock lock(mutex_);
  return resolve(path);
}

ConfinedTree::Kind ConfinedTree::kind_of(const Path& path) const { return find(path).kind; }

ConfinedTree::Path ConfinedTree::real_path(const Path& path) const {
  const Node* node = find(path).node;
  return node != nullptr ? absolute(*node) : "";
}

std::vector<ConfinedTree::Entry> ConfinedTree::list(const Path& directory, std::error_code& error) const {
  const auto [kind, node] = find(directory);
  const std::scoped_lock lock(mutex_);
  if (kind != Kind::directory || !open_directory(*node)) {
    error = kind == Kind::directory ? std::make_error_code(std::errc::permission_denied) : error_for(kind);
    return {};
  }
  budget_.spend(node->children.size());
  std::vector<Entry> entries;
  for (const auto& [name, child] : node->children) {
    const Storage::Type type = child->item.type;
    const Kind found = type == Storage::Type::file        ? Kind::file
                       : type == Storage::Type::directory ? Kind::directory
                                                          : resolve(absolute(*child)).kind;
    entries.push_back({name, found == Kind::absent ? Kind::unknown : found, type == Storage::Type::link});
  }
  return entries;
}

std::uintmax_t ConfinedTree::size_of(const Path& file, std::error_code& error) const {
  const auto [kind, node] = find(file);
  if (kind == Kind::file) {
    if (const std::scoped_lock lock(mutex_); node->bytes) return node->bytes->size();
    try {
      return node->item.storage->size_of(node->path);
    } catch (const WorkspaceError&) {
      error = std::make_error_code(std::errc::io_error);
      return UINTMAX_MAX;
    }
  }
  error = error_for(kind);
  return UINTMAX_MAX;
}

std::optional<ingest::Fingerprint> ConfinedTree::fingerprint_of(const Path& file) const {
  const auto [kind, node] = find(file);
  return kind == Kind::file ? node->item.storage->fingerprint_of(node->path) : std::nullopt;
}

// A module that 300 workspaces call comes from the disk, or from Git, once.
std::string ConfinedTree::read(const Path& file, std::size_t max_size) const {
  const auto [kind, node] = find(file);
  if (kind != Kind::file) throw WorkspaceError(file.filename().string() + ": " + error_for(kind).message());
  std::unique_lock lock(mutex_);
  std::shared_ptr<const std::string> bytes = node->bytes;
  lock.unlock();
  if (!bytes || bytes->size() > max_size) {
    bytes = std::make_shared<const std::string>(node->item.storage->read(node->path, max_size));
    lock.lock();
    if (!std::exchange(node->is_opened, true)) budget_.spend_bytes(bytes->size());
    if (bytes->size() <= kMaxKeptFileBytes) node->bytes = bytes;
    lock.unlock();
  }
  budget_.spend(bytes->size() / kBytesOfStep);
  return *bytes;
}

}  // namespace tfreach::preview
