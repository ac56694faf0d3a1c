#include "preview/asked_files.hpp"

#include <algorithm>

namespace tfreach::preview {

bool AskedFiles::differs_in(DataFiles& other) const {
  const auto kind_differs = [&](const std::string& path) { return files_->kind_of(path) != other.kind_of(path); };
  const auto list_differs = [&](const std::string& path) { return files_->list(path) != other.list(path); };
  const auto bytes_differ = [&](const std::string& path) {
    const std::string* ours = files_->read(path);
    const std::string* theirs = other.read(path);
    return ours != nullptr && theirs != nullptr ? *ours != *theirs : ours != theirs;
  };
  return std::ranges::any_of(kinds_, kind_differs) || std::ranges::any_of(lists_, list_differs) ||
         std::ranges::any_of(reads_, bytes_differ);
}

std::set<std::string> AskedFiles::too_large() const {
  std::set<std::string> paths;
  for (const std::string& path : reads_) {
    if (files_->kind_of(path) == Kind::file && files_->read(path) == nullptr) paths.insert(path);
  }
  return paths;
}

}  // namespace tfreach::preview
