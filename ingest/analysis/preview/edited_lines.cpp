#include "ingest/analysis/preview/edited_lines.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "ingest/language/text/paths.hpp"
#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxComparedPaths = 10'000;  // under one directory

// `terraform fmt` moves the spaces of a line when its neighbour is edited.
std::vector<std::string> lines_without_spaces(std::string_view text) {
  std::vector<std::string> lines(1);
  for (const char c : text) {
    if (c == '\n') {
      lines.emplace_back();
    } else if (c != ' ' && c != '\t' && c != '\r') {
      lines.back() += c;
    }
  }
  return lines;
}

// From 1. Between the start and the end that the texts share, these are the lines that the old one lacks.
std::vector<int> new_lines(std::string_view old_text, std::string_view new_text) {
  if (old_text == new_text) return {};
  const std::vector<std::string> before = lines_without_spaces(old_text);
  const std::vector<std::string> after = lines_without_spaces(new_text);
  const std::size_t first = std::ranges::mismatch(before, after).in1 - before.begin();
  std::size_t old_end = before.size();
  std::size_t new_end = after.size();
  while (old_end > first && new_end > first && before[old_end - 1] == after[new_end - 1]) --old_end, --new_end;
  std::unordered_map<std::string_view, int> unmatched;
  for (std::size_t line = first; line < old_end; ++line) ++unmatched[before[line]];
  std::vector<int> lines;
  for (std::size_t line = first; line < new_end; ++line) {
    if (--unmatched[after[line]] < 0) lines.push_back(static_cast<int>(line + 1));
  }
  // Where lines only went, the one that took their place.
  if (lines.empty() && old_end > first) lines.push_back(static_cast<int>(std::min(first + 1, after.size())));
  return lines;
}

struct FoundFiles {
  std::set<std::string> paths;
  bool are_all = true;
};

// The path itself, or else the files under it.
FoundFiles files_at(DataFiles& files, const std::string& path) {
  std::set<std::string> found;
  std::vector<std::string> pending{text::clean_path(path)};
  for (std::size_t next = 0; next < pending.size() && next < kMaxComparedPaths; ++next) {
    const std::string at = pending[next];
    const DataFiles::Kind kind = files.kind_of(at);
    if (kind == DataFiles::Kind::file) found.insert(at);
    if (kind != DataFiles::Kind::directory) continue;
    for (const std::string& name : files.list(at).value_or(std::vector<std::string>())) {
      if (name != ".terraform" && name != ".git") pending.push_back(text::join_paths(at, name));
    }
  }
  return {std::move(found), pending.size() <= kMaxComparedPaths};
}

std::string_view bytes_of(DataFiles& files, const std::string& path) {
  const std::string* bytes = files.read(path);
  return bytes != nullptr ? std::string_view(*bytes) : std::string_view();
}

}  // namespace

EditedLines::EditedLines(const Workspace& base) {
  for (const Module& module : base.configuration.modules) {
    if (!module.files) continue;
    for (const SourceFile& file : *module.files) base_files_.emplace(file.name, &file);
  }
}

std::optional<int> EditedLines::within(const SourceFile& file, hcl::Range range) {
  const auto [known, is_new] = lines_.try_emplace(&file);
  if (is_new) {
    const auto base = base_files_.find(file.name);
    known->second = new_lines(base != base_files_.end() ? std::string_view(base->second->text) : "", file.text);
  }
  const auto first = std::ranges::lower_bound(known->second, range.line);
  if (first == known->second.end() || range.end > file.text.size()) return std::nullopt;
  const auto last_line = range.line + std::count(file.text.begin() + range.begin, file.text.begin() + range.end, '\n');
  return *first <= last_line ? std::optional(*first) : std::nullopt;
}

std::optional<Place> edit_of_data(DataFiles& base, DataFiles& edited, const std::string& path) {
  std::set<std::string> paths = files_at(edited, path).paths;
  paths.merge(files_at(base, path).paths);
  for (const std::string& one : paths) {
    const std::string_view before = bytes_of(base, one);
    const std::string_view after = bytes_of(edited, one);
    if (before == after && base.kind_of(one) == edited.kind_of(one)) continue;
    const std::vector<int> lines = new_lines(before, after);
    return Place{one, lines.empty() ? 1 : lines.front()};
  }
  return std::nullopt;
}

DataFingerprint fingerprint_of_data(DataFiles& files, const std::string& path) {
  const FoundFiles found = files_at(files, path);
  Fingerprint all = 0;
  for (const std::string& one : found.paths)
    all = combined(combined(all, fingerprint_of(one)), fingerprint_of(bytes_of(files, one)));
  return {all, found.are_all};
}

}  // namespace tfreach::ingest
