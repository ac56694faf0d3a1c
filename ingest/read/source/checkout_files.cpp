#include "ingest/read/source/checkout_files.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <sstream>

#include "ingest/language/text/paths.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

namespace fs = std::filesystem;

// The first two entries stand for steps that open no file. The areas follow them.
constexpr std::size_t kAreasStep = 0;
constexpr std::size_t kWorkingDirectoryStep = 1;
constexpr std::size_t kFirstArea = 2;

}  // namespace

CheckoutFiles::CheckoutFiles(Checkout checkout) : checkout_(std::move(checkout)), entries_(kFirstArea) {}

DataFiles::Kind CheckoutFiles::kind_of(const std::string& path) {
  const fs::path wanted = absolute(path);
  const Kind kind = find(wanted).kind;
  return kind == Kind::absent && !layout_.is_complete_at(wanted) ? Kind::unknown : kind;
}

const std::string* CheckoutFiles::read(const std::string& path) {
  const Entry& entry = find(absolute(path));
  return entry.kind == Kind::file && open(entry.number).bytes ? &*entry.bytes : nullptr;
}

std::optional<std::vector<std::string>> CheckoutFiles::list(const std::string& path) {
  const fs::path wanted = absolute(path);
  const Entry& entry = find(wanted);
  if (entry.kind != Kind::directory || !layout_.is_complete_at(wanted)) return std::nullopt;
  const auto& children = open(entry.number).children;
  if (!children) return std::nullopt;
  std::vector<std::string> names;
  for (const auto& [name, number] : *children) names.push_back(name);
  return names;
}

std::optional<std::string> CheckoutFiles::working_directory() {
  open(kAreasStep);
  open(kWorkingDirectoryStep);
  return layout_.is_complete_at(layout_.root) ? std::optional(layout_.root.string()) : std::nullopt;
}

void CheckoutFiles::replay(std::string_view journal) {
  std::istringstream steps{std::string(journal)};
  for (std::size_t number = 0; steps >> number && number < entries_.size();) open(number);
}

// Terraform too resolves `..` in the text of a path, before it follows any link.
fs::path CheckoutFiles::absolute(const std::string& path) {
  open(kAreasStep);
  if (path.starts_with('/')) open(kWorkingDirectoryStep);
  return text::clean_path((layout_.root / path).string());
}

const CheckoutFiles::Entry& CheckoutFiles::find(const fs::path& path) {
  static const Entry kUnknown;
  static const Entry kAbsent{.kind = Kind::absent};
  // The innermost area, whose own path may pass through a link that leads out of an outer one.
  const auto area = std::find_if(layout_.areas.rbegin(), layout_.areas.rend(),
                                 [&](const Checkout::Area& each) { return is_in_directory(path, each.path); });
  if (area == layout_.areas.rend()) return kUnknown;
  const std::vector<std::string> steps = text::path_steps(path.string().substr(area->path.string().size()));
  if (steps.size() > kMaxDataDepth) return kUnknown;
  const Entry* entry = &entries_[kFirstArea + (layout_.areas.rend() - area - 1)];
  for (const std::string& step : steps) {
    if (entry->kind != Kind::directory) return kUnknown;
    const auto& children = open(entry->number).children;
    if (!children) return kUnknown;
    const auto child = children->find(step);
    if (child == children->end()) return kAbsent;
    entry = &entries_[child->second];
  }
  return *entry;
}

const CheckoutFiles::Entry& CheckoutFiles::open(std::size_t number) {
  Entry& entry = entries_[number];
  if (std::exchange(entry.opened, true)) return entry;
  journal_ += (journal_.empty() ? "" : " ") + std::to_string(number);
  if (number == kAreasStep) {
    find_areas();
  } else if (number == kWorkingDirectoryStep) {
    observed_.add(layout_.root.string());
  } else if (entry.kind == Kind::file && !entry.real.empty()) {
    read_bytes_of(entry);
  } else if (entry.kind == Kind::directory && !entry.real.empty()) {
    list_children_of(entry);
  }
  observed_.add(entry.bytes || entry.children ? "opened" : "not opened");
  return entry;
}

void CheckoutFiles::find_areas() {
  layout_ = checkout_.layout();
  for (const Checkout::Area& area : layout_.areas) {
    entries_.push_back({entries_.size(), area.real, Kind::directory});
    observed_.add(area.path.lexically_relative(layout_.root).string());
    observed_.add(layout_.root.lexically_relative(area.path).string());
  }
  for (const auto& [directory, has_source] : layout_.modules)
    observed_.add(has_source ? "with source" : "without source");
}

void CheckoutFiles::read_bytes_of(Entry& file) {
  try {
    const std::string& bytes =
        file.bytes.emplace(checkout_.disk().read(file.real, std::min(kMaxDataFileBytes, kMaxDataBytes - bytes_read_)));
    bytes_read_ += bytes.size();
    observed_.add(bytes);
  } catch (const WorkspaceError&) {
    file.bytes.reset();
  }
}

void CheckoutFiles::list_children_of(Entry& directory) {
  std::map<std::string, Entry> found;
  for (const auto& [name, kind] : checkout_.omitted_from(directory.real)) found[name] = {.kind = kind};
  std::error_code error;
  for (const FileSystem::Entry& child : checkout_.disk().list(directory.real, error)) {
    if (entries_.size() + found.size() >= kMaxDataEntries) return;
    found[child.name] = entry_in(directory.real, child);
  }
  if (error) return;
  auto& children = directory.children.emplace();
  for (auto& [name, entry] : found) {
    observed_.add(fmt::format("{} {}", static_cast<int>(entry.kind), name));
    children[name] = entry.number = entries_.size();
    entries_.push_back(std::move(entry));
  }
}

CheckoutFiles::Entry CheckoutFiles::entry_in(const fs::path& directory, const FileSystem::Entry& found) const {
  const fs::path real = found.is_link ? checkout_.disk().real_path(directory / found.name) : directory / found.name;
  if (real.empty() || !layout_.may_open(real)) return {};
  return {.real = real, .kind = found.kind};
}

void Observations::add(std::string_view fact) {
  const XXH128_hash_t hash = XXH3_128bits(fact.data(), fact.size());
  hashes_.append(reinterpret_cast<const char*>(&hash), sizeof hash);
}

}  // namespace tfreach::ingest
