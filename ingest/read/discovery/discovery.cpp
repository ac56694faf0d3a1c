#include "ingest/read/discovery/discovery.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "ingest/read/discovery/grouping.hpp"
#include "ingest/read/discovery/walk.hpp"
#include "ingest/read/document/file_names.hpp"
#include "schema/error.hpp"
#include "schema/parallel.hpp"

namespace tfreach::ingest {
namespace {

void classify_all(std::vector<Folder>& folders, const DiscoveryOptions& options) {
  std::vector<FoundFile*> files;
  for (Folder& folder : folders) {
    for (FoundFile& file : folder.files) files.push_back(&file);
  }
  run_in_parallel(files.size(), options.jobs, [&](std::size_t index) { classify(*files[index], options.max_size); });
}

// Moves Terragrunt's graphs and the notices about unwanted files to `found`, so that the folder keeps only exports.
void set_aside(Folder& folder, Discovery& found) {
  const auto is_wanted = [](const FoundFile& file) { return file.wanted; };
  const bool has_exports = std::any_of(folder.files.begin(), folder.files.end(), is_wanted);
  std::vector<FoundFile> exports;
  for (FoundFile& file : folder.files) {
    // With nothing better beside it, `plan.txt` was meant as the export.
    const bool is_meant = !has_exports && !file.input.problem.empty() && is_generic_stem(stem_of(file.name));
    if (file.input.kind == DocumentKind::unit_graph) {
      found.unit_graphs.push_back({std::move(file.input), folder.place, folder.relative});
    } else if (file.wanted || is_meant) {
      exports.push_back(std::move(file));
    } else if (!file.input.problem.empty()) {
      found.notices.push_back("passed over " + file.input.problem);
    }
  }
  folder.files = std::move(exports);
}

std::string relative_to(const std::string& root, const Folder& folder) {
  if (folder.place == root) return "";
  const std::string prefix = root.ends_with('/') ? root : root + '/';
  if (!folder.place.starts_with(prefix))
    throw Error(ErrorCode::usage, fmt::format("{} is not inside --root {}", folder.path, root));
  return folder.place.substr(prefix.size());
}

std::string name_of(const Folder& folder, const std::string& stem, const std::optional<std::string>& root) {
  if (folder.place.empty()) return folder.path.empty() ? "stdin" : folder.path;
  const std::string directory = root ? relative_to(*root, folder) : folder.relative;
  if (!directory.empty()) return stem.empty() ? directory : directory + '/' + stem;
  if (!stem.empty()) return stem;
  return folder.place == "/" ? "root" : folder.place.substr(folder.place.rfind('/') + 1);
}

bool is_plan(const InputFile& file) { return file.kind == DocumentKind::plan || file.kind == DocumentKind::saved_plan; }

bool is_shown(const InputFile& file) {
  return file.problem.empty() && (file.kind == DocumentKind::plan || file.kind == DocumentKind::state);
}

// An encrypted or remote plan or state is no fault once `show -json` has opened it.
void pass_over_sealed(std::vector<InputFile>& exports, Discovery& found) {
  if (std::none_of(exports.begin(), exports.end(), is_shown)) return;
  for (const InputFile& file : exports) {
    if (file.sealed)
      found.notices.push_back(fmt::format("passed over {}: only Terraform or OpenTofu can open it", file.path));
  }
  std::erase_if(exports, [](const InputFile& file) { return file.sealed; });
}

// A lone plan or state has its directory's place, and one among several that of its stem.
std::string other_place(const Folder& folder, const std::string& stem, const std::vector<InputFile>& exports) {
  const auto shown = std::find_if(exports.begin(), exports.end(), is_shown);
  if (folder.place.empty() || !stem.empty() || shown == exports.end()) return stem == "plan" ? folder.place : "";
  return fmt::format("{}/{}", folder.place, stem_of(std::string_view(shown->path).substr(shown->path.rfind('/') + 1)));
}

std::string searched_directory_of(const Folder& folder) {
  return folder.relative.empty() ? folder.place
                                 : folder.place.substr(0, folder.place.size() - folder.relative.size() - 1);
}

// `terraform state pull > network.tfstate` in the root module `network` is that directory's own state.
bool is_pulled_state(const Folder& folder, const std::string& stem, const std::vector<InputFile>& exports) {
  const auto is_raw = [](const InputFile& file) { return file.kind == DocumentKind::raw_state; };
  return folder.has_source && folder.place.ends_with('/' + stem) && std::any_of(exports.begin(), exports.end(), is_raw);
}

void note_source(const Folder& folder, bool has_workspace, Discovery& found) {
  if (!folder.has_source && !folder.has_unit) return;
  const std::string place = searched_directory_of(folder);
  if (found.sources.empty() || found.sources.back().place != place) found.sources.push_back({place});
  found.sources.back().has_idle_source |= !has_workspace || folder.has_unit;
}

void add_workspaces(const Folder& folder, const std::optional<std::string>& root, Discovery& found) {
  auto groups = group_by_workspace(folder.files);
  // A directory is a workspace without any export if it must report a problem, or its source was asked for.
  if (!folder.problem.empty() || (groups.empty() && folder.has_source && folder.named)) groups.try_emplace("");
  const bool has_own = groups.contains("");
  if (folder.was_searched) note_source(folder, !groups.empty(), found);
  for (const auto& [stem, exports] : groups) {
    // A state under a name of its own may be any configuration's, if the directory has its own exports.
    const bool owns_source = stem.empty() || !has_own || std::any_of(exports.begin(), exports.end(), is_plan);
    const bool by_directory = stem.empty() || folder.place.empty();
    found.workspaces.push_back({.name = name_of(folder, stem, root),
                                .place = by_directory ? folder.place : folder.place + '/' + stem,
                                .exports = exports,
                                .source_directory = folder.has_source && owns_source ? folder.path : "",
                                .problem = folder.problem,
                                .other_place = has_own && !stem.empty() ? "" : other_place(folder, stem, exports),
                                .searched_directory = searched_directory_of(folder),
                                .directory = folder.place});
    if (groups.size() == 1 && is_pulled_state(folder, stem, exports)) {
      WorkspaceFiles& own = found.workspaces.back();
      own.name = name_of(folder, "", root);
      own.other_place = std::exchange(own.place, folder.place);
    }
  }
}

// `--workspace` makes one workspace of the files that the command line names, wherever they are.
void merge_named_files(std::vector<Folder>& folders, Discovery& found) {
  WorkspaceFiles merged;
  std::set<std::string> places;
  bool has_pipe = false;
  for (Folder& folder : folders) {
    if (folder.files.empty() || !folder.files.front().named) continue;
    for (FoundFile& file : folder.files) merged.exports.push_back(file.input);
    const auto groups = group_by_workspace(folder.files);
    for (const auto& [stem, exports] : groups) places.insert(stem.empty() ? folder.place : folder.place + '/' + stem);
    has_pipe = has_pipe || folder.place.empty();
    if (folder.has_source) merged.source_directory = folder.path;
    folder = {};
  }
  if (places.size() == 1 && !has_pipe) merged.place = *places.begin();
  if (!merged.exports.empty()) found.workspaces.push_back(std::move(merged));
}

void apply_name(const std::string& name, std::vector<WorkspaceFiles>& workspaces) {
  if (name.empty()) throw Error(ErrorCode::usage, "--workspace needs a name");
  // The source directory and the exports may be given apart.
  if (workspaces.size() == 2 && workspaces[0].exports.empty()) std::swap(workspaces[0], workspaces[1]);
  if (workspaces.size() == 2 && workspaces[1].exports.empty() && workspaces[1].problem.empty() &&
      workspaces[0].source_directory.empty()) {
    workspaces[0].source_directory = workspaces[1].source_directory;
    workspaces.pop_back();
  }
  if (workspaces.size() > 1) {
    throw Error(
        ErrorCode::usage,
        fmt::format("--workspace names a single workspace, and the paths hold {}; --root sets the names of several",
                    workspaces.size()));
  }
  for (WorkspaceFiles& workspace : workspaces) workspace.name = name;
}

}  // namespace

Discovery discover(const std::vector<std::string>& paths, const DiscoveryOptions& options) {
  const auto root = options.root ? std::optional(place_of_directory(*options.root)) : std::nullopt;
  std::vector<Folder> folders = walk(paths);
  classify_all(folders, options);
  Discovery found;
  for (Folder& folder : folders) set_aside(folder, found);
  for (UnitGraph& graph : found.unit_graphs) {
    if (root && graph.place.starts_with(*root + '/')) graph.directory = graph.place.substr(root->size() + 1);
  }
  if (options.workspace) merge_named_files(folders, found);
  for (const Folder& folder : folders) add_workspaces(folder, root, found);
  for (WorkspaceFiles& workspace : found.workspaces) pass_over_sealed(workspace.exports, found);
  if (options.workspace) apply_name(*options.workspace, found.workspaces);
  return found;
}

void restore_names(std::vector<WorkspaceFiles>& workspaces,
                   const std::function<std::optional<std::string>(const std::string& place)>& earlier_name) {
  for (WorkspaceFiles& workspace : workspaces) {
    for (const std::string& place : {workspace.place, workspace.other_place}) {
      if (const auto name = place.empty() ? std::nullopt : earlier_name(place)) {
        workspace.name = *name;
        workspace.place = place;
        break;
      }
    }
  }
}

void sort_by_unique_name(std::vector<WorkspaceFiles>& workspaces, bool force) {
  std::stable_sort(workspaces.begin(), workspaces.end(), [](const auto& a, const auto& b) { return a.name < b.name; });
  if (force) {
    const auto same_name = [](const auto& a, const auto& b) { return a.name == b.name; };
    workspaces.erase(workspaces.begin(), std::unique(workspaces.rbegin(), workspaces.rend(), same_name).base());
  }
  for (std::size_t index = 1; index < workspaces.size(); ++index) {
    WorkspaceFiles& first = workspaces[index - 1];
    WorkspaceFiles& second = workspaces[index];
    if (first.name != second.name) continue;
    first.problem = second.problem = fmt::format(
        "two workspaces have this name: {} and {}. Tell them apart with --root, or pass --force to take the last",
        first.place, second.place);
  }
}

}  // namespace tfreach::ingest
