#include "ingest/read/discovery/walk.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <set>

#include "ingest/read/document/file_names.hpp"
#include "ingest/read/source/module_files.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

namespace fs = std::filesystem;

std::string joined(const std::string& directory, const std::string& name) {
  return directory.empty() || directory.ends_with('/') ? directory + name : directory + '/' + name;
}

class Walker {
 public:
  void add_path(const std::string& path) {
    if (path.empty()) throw Error(ErrorCode::usage, "a PATH is empty; give a file, a directory or -");
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (path == "-" || fs::is_other(status)) {
      add_file("", "", path, "stdin");
    } else if (error) {
      folders_.push_back({.path = path, .problem = fmt::format("{}: cannot be read: {}", path, error.message())});
    } else if (fs::is_directory(status)) {
      const std::string place = place_of_directory(path);
      named_directories_.insert(place);
      search({.path = path, .place = place});
    } else {
      const std::string parent = fs::path(path).has_parent_path() ? fs::path(path).parent_path().string() : ".";
      add_file(parent, place_of_directory(parent), path, fs::path(path).filename());
    }
  }

  std::vector<Folder> finish() {
    for (Folder& folder : folders_) folder.named = named_directories_.contains(folder.place);
    for (auto& [place, folder] : named_) {
      if (!searched_.contains(place)) folders_.push_back(std::move(folder));
    }
    return std::move(folders_);
  }

 private:
  void add_file(const std::string& directory, const std::string& place, const std::string& path,
                const std::string& name) {
    Folder& folder = named_.try_emplace(place, Folder{.path = directory, .place = place, .named = true}).first->second;
    if (is_configuration_file(name)) {
      folder.has_source = true;
    } else if (named_files_.insert(place.empty() ? path : joined(place, name)).second) {
      folder.files.push_back({.input = {path}, .name = name, .named = true});
    }
  }

  // Linked directories wait until the others are done, so that a directory keeps its real name.
  void search(const Folder& root) {
    std::deque<std::pair<Folder, std::string>> pending;  // with the real path, where that is known
    pending.emplace_back(root, root.place);
    while (!pending.empty()) {
      auto [folder, real] = std::move(pending.front());
      pending.pop_front();
      std::error_code error;
      if (real.empty()) real = fs::canonical(folder.path, error);
      // A link to a directory above would lead out of PATH and back into it.
      const bool leads_up = !folder.relative.empty() && root.place.starts_with(joined(real, ""));
      if (leads_up || !searched_.insert(real).second) continue;
      for (const auto& [name, is_link] : list(folder)) {
        Folder inner{joined(folder.path, name), joined(folder.place, name), joined(folder.relative, name)};
        if (is_link) {
          pending.emplace_back(std::move(inner), "");
        } else {
          pending.emplace_front(std::move(inner), joined(real, name));
        }
      }
      folders_.push_back(std::move(folder));
    }
  }

  // Adds the folder's files, and returns its directories with whether each is a link.
  static std::map<std::string, bool> list(Folder& folder) {
    std::map<std::string, bool> directories;
    folder.was_searched = true;
    std::error_code error;
    for (fs::directory_iterator entry(folder.path, error), end; !error && entry != end; entry.increment(error)) {
      const std::string name = entry->path().filename();
      std::error_code broken_link;
      if (entry->is_directory(broken_link)) {
        if (!is_skipped_directory(name)) directories.emplace(name, entry->is_symlink(broken_link));
      } else if (is_configuration_file(name)) {
        folder.has_source = true;
      } else if (is_unit_file(name)) {
        folder.has_unit = true;
      } else if (!is_passed_over(name) &&
                 (entry->is_regular_file(broken_link) || (broken_link && hint_of(name).strong))) {
        folder.files.push_back({.input = {joined(folder.path, name)}, .name = name});
      }
    }
    if (error) folder.problem = fmt::format("{}: cannot be searched: {}", folder.path, error.message());
    std::sort(folder.files.begin(), folder.files.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
    return directories;
  }

  std::vector<Folder> folders_;
  std::map<std::string, Folder> named_;
  std::set<std::string> named_directories_;
  std::set<std::string> named_files_;
  std::set<std::string> searched_;
};

}  // namespace

std::vector<Folder> walk(const std::vector<std::string>& paths) {
  Walker walker;
  for (const std::string& path : paths) walker.add_path(path);
  return walker.finish();
}

std::string place_of_directory(const std::string& path) {
  std::error_code error;
  const fs::path place = fs::canonical(path, error);
  if (error) throw Error(ErrorCode::input, fmt::format("{}: cannot be read: {}", path, error.message()));
  return place;
}

}  // namespace tfreach::ingest
