#include "ingest/analysis/preview/stored_blocks.hpp"

#include <algorithm>

#include "ingest/analysis/flow/rewording.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxSearchedBlocks = 200;  // the search is quadratic

std::string block_path(const std::string& list, std::size_t index) {
  return with_index(list, static_cast<std::int64_t>(index));
}

}  // namespace

void StoredBlocks::enter(const std::string& path, std::size_t index, const Value& written, std::size_t old_index) {
  entered_.push_back({path, index, written, old_index});
}

std::optional<Value> StoredBlocks::whole(const std::string& path) const {
  const auto stored = stored_path(path, entered_.size());
  return stored ? kept_->whole(*stored) : std::nullopt;
}

std::optional<std::size_t> StoredBlocks::length(const std::string& path) const {
  const auto stored = stored_path(path, entered_.size());
  return stored ? kept_->length(*stored) : std::nullopt;
}

bool StoredBlocks::is_null(const std::string& path) const {
  const auto stored = stored_path(path, entered_.size());
  return stored && kept_->is_null(*stored);
}

bool StoredBlocks::has_other_order(const std::string& path, const Value& written) const {
  const auto list = stored_path(path, entered_.size());
  for (std::size_t index = 0; list && index < written.length(); ++index) {
    if (stored_index(*list, written, index).value_or(index) != index) return true;
  }
  return false;
}

// Of a path within the first `depth` blocks that were entered. Nothing if no one stored block agrees with one of them.
std::optional<std::string> StoredBlocks::stored_path(const std::string& path, std::size_t depth) const {
  if (kept_ == nullptr) return std::nullopt;
  if (depth == 0) return path;
  const Entered& block = entered_[depth - 1];
  if (!block.stored) {
    const auto list = stored_path(block.path, depth - 1);
    const auto index = list ? stored_index(*list, block.written, block.old_index) : std::nullopt;
    block.stored.emplace(index ? std::optional(block_path(*list, *index)) : std::nullopt);
  }
  if (!*block.stored) return std::nullopt;
  return **block.stored + path.substr(block_path(block.path, block.index).size());
}

std::optional<std::size_t> StoredBlocks::stored_index(const std::string& list, const Value& written,
                                                      std::size_t index) const {
  const std::size_t count = kept_->length(list).value_or(written.length());
  if (count == 1 && written.length() == 1) return 0;
  std::optional<std::size_t> found;
  for (std::size_t other = 0; other < count && count <= kMaxSearchedBlocks; ++other) {
    if (!agrees(block_path(list, other), written.at(index))) continue;
    if (found) return std::nullopt;
    found = other;
  }
  return found;
}

bool StoredBlocks::agrees(const std::string& stored, const Value& block) const {
  return std::ranges::none_of(block.members(), [&](const auto& argument) {
    const std::optional<Value> kept = kept_->whole(with_name(stored, argument.first));
    return kept && compare_with_recorded(argument.second, *kept, Leeway::rewording) == Agreement::differs;
  });
}

}  // namespace tfreach::ingest
