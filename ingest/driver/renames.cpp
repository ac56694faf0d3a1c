#include "ingest/driver/renames.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "store/guards.hpp"
#include "store/rename.hpp"
#include "store/same_state.hpp"

namespace tfreach::ingest {
namespace {

using store::StoredWorkspace;

bool lies_under(const std::string& place, const std::string& directory) {
  return !directory.empty() && (place + '/').starts_with(directory + '/');
}

// The directory under which its place has its name; empty if the name was given in another way.
std::string tree_of(const StoredWorkspace& workspace) {
  if (!workspace.place.ends_with('/' + workspace.name)) return "";
  return workspace.place.substr(0, workspace.place.size() - workspace.name.size() - 1);
}

// A place is a directory, or the stem of files in one. What cannot be looked at may well be there.
bool is_on_disk(const std::filesystem::path& place) {
  std::error_code failure;
  if (std::filesystem::exists(place, failure) || failure) return true;
  const std::filesystem::directory_iterator neighbours(place.parent_path(), failure);
  return std::any_of(begin(neighbours), end(neighbours), [&](const std::filesystem::directory_entry& entry) {
    return entry.path().filename().string().starts_with(place.filename().string() + '.');
  });
}

class Recogniser {
 public:
  Recogniser(SQLite::Database& database, const IngestRun& run) : database_(database), run_(run), states_(database) {
    for (const std::string& path : run.paths) {
      std::error_code ignored;
      if (std::filesystem::is_directory(path, ignored)) searched_.insert(std::filesystem::canonical(path, ignored));
    }
    std::size_t added = 0;
    std::size_t known = 0;
    for (const auto& [name, workspace] : run.workspaces) {
      if (workspace.committed) ++(workspace.added ? added : known);
    }
    continues_store_ = known > 0 || 2 * added >= states_.workspaces().size();
  }

  Recognition recognise(const std::string& name, const IngestRun::Workspace& found) {
    const StoredWorkspace& workspace = states_.named(name);
    const std::vector<const StoredWorkspace*> twins = twins_of(workspace, found);
    if (found.added && twins.size() == 1 && has_left(*twins[0], workspace, found) &&
        states_.can_succeed(*twins[0], workspace)) {
      return rename(*twins[0], workspace);
    }
    Recognition recognition;
    if (!twins.empty()) recognition.warnings.push_back(advice_on(*twins[0], workspace));
    if (!found.earlier_name.empty()) {
      recognition.notices.push_back(
          fmt::format("this was ingested as {0} before, which stays in the store until `tfreach rename {0} {1}` joins "
                      "the two or `tfreach forget` removes it",
                      found.earlier_name, name));
    }
    return recognition;
  }

 private:
  // The other names of its state: two are enough to rule out a rename. One that is still exported is told of only when
  // this name is new, and only if they manage the same objects.
  std::vector<const StoredWorkspace*> twins_of(const StoredWorkspace& workspace, const IngestRun::Workspace& found) {
    std::vector<const StoredWorkspace*> twins;
    for (const StoredWorkspace* other : states_.relatives_of(workspace)) {
      if (renamed_.contains(other)) continue;
      const bool matters =
          has_left(*other, workspace, found) || (found.added && states_.share_objects(*other, workspace));
      if (matters && states_.are_one_state(*other, workspace)) twins.push_back(other);
      if (twins.size() == 2) break;
    }
    return twins;
  }

  // Whether the exports of `old` have gone, and were not just left out of this run.
  bool has_left(const StoredWorkspace& old, const StoredWorkspace& next, const IngestRun::Workspace& found) const {
    if (run_.workspaces.contains(old.name)) return false;
    if (old.name == found.earlier_name) return true;
    if (old.place.empty()) return false;
    const auto covers = [&](const std::string& directory) { return lies_under(old.place, directory); };
    if (std::any_of(searched_.begin(), searched_.end(), covers) || !is_on_disk(old.place)) return true;
    // Each night may be exported to a directory of its own, and the earlier ones kept.
    return continues_store_ && searched_.contains(tree_of(next)) && !lies_under(next.place, tree_of(old));
  }

  Recognition rename(const StoredWorkspace& old, const StoredWorkspace& next) {
    store::rename_workspace(database_, old.name, next.name, false);
    renamed_.insert(&old);
    Recognition recognition{.renamed_from = old.name};
    recognition.notices.push_back(
        fmt::format("renamed from {}, which has the same {} and is no longer among the exports; its history is kept",
                    old.name, common_ground(old, next)));
    if (auto loss = store::loss_of_inputs(old.inputs, next.inputs)) recognition.warnings.push_back(std::move(*loss));
    return recognition;
  }

  static const char* common_ground(const StoredWorkspace& a, const StoredWorkspace& b) {
    return a.identity.has_backend_of(b.identity) ? "backend" : "state lineage";
  }

  std::string advice_on(const StoredWorkspace& twin, const StoredWorkspace& workspace) const {
    const std::string& other = twin.name;
    const std::string cure = run_.workspaces.contains(other)
                                 ? "Remove the exports of one; `tfreach rename OLD NEW` then joins their histories"
                                 : fmt::format("If it was renamed, run `tfreach rename {} {}`", other, workspace.name);
    return fmt::format("{} has the same {}, and nothing links to a state that has two names. {}", other,
                       common_ground(twin, workspace), cure);
  }

  SQLite::Database& database_;
  const IngestRun& run_;
  store::StateComparer states_;
  std::set<std::string> searched_;
  bool continues_store_ = false;  // the run has workspaces that the store knew, or as many new ones
  std::set<const StoredWorkspace*> renamed_;
};

}  // namespace

std::map<std::string, Recognition> recognise_renames(SQLite::Database& database, const IngestRun& run) {
  Recogniser recogniser(database, run);
  std::map<std::string, Recognition> recognitions;
  for (const auto& [name, found] : run.workspaces) {
    if (found.committed) recognitions[name] = recogniser.recognise(name, found);
  }
  return recognitions;
}

}  // namespace tfreach::ingest
