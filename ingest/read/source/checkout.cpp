#include "ingest/read/source/checkout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ingest/language/hcl/json_value.hpp"
#include "ingest/language/hcl/lookup.hpp"
#include "ingest/language/hcl/parser.hpp"
#include "ingest/language/text/paths.hpp"

namespace tfreach::ingest {
namespace {

namespace fs = std::filesystem;

constexpr const char* kCopyOfCheckout = ".terraform/checkout";
constexpr const char* kManifestOfCopy = ".terraform/checkout.json";

bool holds_source(const FileSystem& disk, const fs::path& directory) {
  std::error_code error;
  return std::ranges::any_of(disk.list(directory, error), is_configuration_file, &FileSystem::Entry::name);
}

std::map<std::string, std::string> texts_by_key(const hcl::Expr* object) {
  std::map<std::string, std::string> texts;
  for (std::size_t i = 0; object != nullptr && i + 1 < object->operands.size(); i += 2) {
    texts[object->operands[i].text] = object->operands[i + 1].text;
  }
  return texts;
}

}  // namespace

fs::path top_of_checkout(const FileSystem& disk, const fs::path& root, const std::string& searched) {
  if (fs::path top = disk.top_above(root); !top.empty()) return top;
  const fs::path top = disk.real_path(searched);
  return !top.empty() && is_in_directory(root, top) ? top : root;
}

bool is_in_directory(const fs::path& path, const fs::path& directory) {
  return std::mismatch(directory.begin(), directory.end(), path.begin(), path.end()).first == directory.end();
}

// Git's own directory may hold the token with which the checkout was made.
bool Checkout::Layout::may_open(const fs::path& real) const {
  return std::find(real.begin(), real.end(), ".git") == real.end() &&
         std::any_of(areas.begin(), areas.end(), [&](const Area& area) { return is_in_directory(real, area.real); });
}

bool Checkout::Layout::is_complete_at(const fs::path& path) const {
  const auto innermost = std::find_if(modules.rbegin(), modules.rend(),
                                      [&](const auto& module) { return is_in_directory(path, module.first); });
  return innermost != modules.rend() ? innermost->second : modules.contains(root) && modules.at(root);
}

Checkout::Checkout(std::string directory, std::string searched, const ModuleTree& tree, const FileSystem& disk)
    : disk_(&disk), directory_(std::move(directory)), searched_(std::move(searched)) {
  for (const CalledModule& module : tree.modules) module_directories_.push_back(module.location.directory);
  if (!directory_.empty() && disk.kind_of(fs::path(directory_) / kManifestOfCopy) == DataFiles::Kind::file) {
    read_manifest();
  }
}

void Checkout::read_manifest() {
  copy_ = disk_->real_path(directory_) / kCopyOfCheckout;
  try {
    manifest_ = disk_->read(fs::path(directory_) / kManifestOfCopy, kMaxSourceFileBytes);
    const hcl::Expr record = hcl::parse_json_value(manifest_);
    original_root_ = text::clean_path(hcl::literal_text(hcl::find_member(record, "root")));
    original_top_ = text::clean_path(hcl::literal_text(hcl::find_member(record, "top")));
    original_directories_ = texts_by_key(hcl::find_member(record, "modules"));
    for (const auto& [name, kind] : texts_by_key(hcl::find_member(record, "omitted"))) {
      const fs::path path = copy_ / name;
      omitted_[path.parent_path()][path.filename()] = kind == "file"        ? DataFiles::Kind::file
                                                      : kind == "directory" ? DataFiles::Kind::directory
                                                                            : DataFiles::Kind::unknown;
    }
  } catch (const hcl::SyntaxError& fault) {
    throw SourceError(fmt::format("{}: byte {}: {}; export it again", kManifestOfCopy, fault.offset(), fault.what()));
  } catch (const WorkspaceError& fault) {
    throw SourceError(fault.what());
  }
}

Checkout::Layout Checkout::layout() const {
  if (!manifest_.empty()) {
    // A link in the copy's place could lead anywhere.
    if (disk_->real_path(copy_) != copy_) return {};
    return {original_root_, {{original_top_, copy_}}, {{original_root_, true}}};
  }
  Layout layout{.root = disk_->real_path(directory_)};
  if (layout.root.empty()) return {};
  for (const std::string& directory : module_directories_) {
    const auto [module, is_new] = layout.modules.try_emplace(text::clean_path((layout.root / directory).string()));
    if (is_new) module->second = holds_source(*disk_, module->first);
  }
  const fs::path top =
      layout.is_complete_at(layout.root) ? top_of_checkout(*disk_, layout.root, searched_) : layout.root;
  layout.areas.push_back({top, top});
  for (const auto& [directory, has_source] : layout.modules) {
    const fs::path real = disk_->real_path(directory);
    const bool is_covered = real == directory && is_in_directory(real, top);
    if (has_source && !real.empty() && !is_covered) layout.areas.push_back({directory, real});
  }
  std::stable_sort(layout.areas.begin(), layout.areas.end(),
                   [](const Area& a, const Area& b) { return a.path < b.path; });
  return layout;
}

std::string Checkout::path_of(const ModuleLocation& module) const {
  const auto original = original_directories_.find(module.key);
  return original != original_directories_.end() ? original->second : module.directory;
}

std::map<std::string, DataFiles::Kind> Checkout::omitted_from(const fs::path& real) const {
  const auto found = omitted_.find(real);
  return found != omitted_.end() ? found->second : std::map<std::string, DataFiles::Kind>();
}

}  // namespace tfreach::ingest
