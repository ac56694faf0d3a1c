#include "ingest/read/discovery/matching.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <optional>
#include <tuple>
#include <utility>

#include "ingest/read/document/file_names.hpp"
#include "ingest/read/source/recorded_backend.hpp"
#include "ingest/read/source/saved_plan.hpp"
#include "ingest/workspace/state_location.hpp"
#include "schema/error.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

std::string setting_of(const Backend& backend, const char* name, const char* otherwise = "") {
  const auto found = backend.settings.find(name);
  return found == backend.settings.end() || found->second.empty() ? otherwise : found->second;
}

std::string bucket_of(const Backend& backend) {
  const std::string bucket = setting_of(backend, backend.type == "azurerm" ? "container_name" : "bucket");
  return bucket.find(kUnknownSetting) == kNowhere ? bucket : "";
}

StateLocation location_in(Backend backend, const std::string& cli_workspace) {
  backend.settings[kWorkspaceSetting] = cli_workspace.empty() ? "default" : cli_workspace;
  return locate_state(backend, "");
}

// Whether the last steps of `path` are those of `end`.
bool ends_in(std::string_view path, std::string_view end) {
  return !end.empty() && path.ends_with(end) &&
         (path.size() == end.size() || path[path.size() - end.size() - 1] == '/');
}

std::string_view last_step(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// The step of `path` before its last `size` characters.
std::string_view step_before(std::string_view path, std::size_t size) {
  return size < path.size() ? last_step(path.substr(0, path.size() - size - 1)) : std::string_view();
}

// What the `*` must stand for, if `path` is to end in the pattern: `prod` for `/b/env:/prod/net` and `env:/*/net`. It
// is empty if nothing will do.
std::string_view fill_star(std::string_view path, std::string_view pattern, std::size_t star) {
  const std::string_view before = pattern.substr(0, star);
  const std::string_view after = pattern.substr(star + 1);
  if (!path.ends_with(after)) return {};
  path.remove_suffix(after.size());
  std::string_view name = last_step(path);
  if (!name.starts_with(last_step(before))) return {};
  name.remove_prefix(last_step(before).size());
  return before.empty() || ends_in(path.substr(0, path.size() - name.size()), before) ? name : std::string_view();
}

const InputFile* find_export(const WorkspaceFiles& files, DocumentKind kind) {
  const auto found = std::find_if(files.exports.begin(), files.exports.end(),
                                  [&](const InputFile& file) { return file.kind == kind && !file.content; });
  return found == files.exports.end() ? nullptr : &*found;
}

std::optional<Backend> backend_of_saved_plan(const WorkspaceFiles& files, std::size_t max_size) {
  const InputFile* saved = find_export(files, DocumentKind::saved_plan);
  if (saved == nullptr || !saved->problem.empty()) return std::nullopt;
  try {
    return recorded_backend(read_saved_plan(saved->path, load_bytes(*saved, max_size), max_size, false).plan);
  } catch (const WorkspaceError&) {
    return std::nullopt;
  }
}

// A place is a directory, or the stem of files in one.
bool lies_in_root(const WorkspaceFiles& files, const RootModule& root) {
  if (files.source_directory.empty()) return files.place == root.directory;
  std::error_code error;
  return files.place.starts_with(root.directory) &&
         std::filesystem::equivalent(files.source_directory, root.directory, error);
}

// The length of the longest word that is in the text and in the names of just this one of the root's workspaces.
std::size_t longest_label_in(std::string_view text, const DefinedWorkspace& defined, const RootModule& root) {
  const auto labels_of = [](const DefinedWorkspace& one) {
    std::set<std::string> labels{one.cli_workspace, one.name, one.backend ? bucket_of(*one.backend) : ""};
    for (const auto* files : {&one.var_files, &one.backend_config}) {
      for (const std::string& file : *files) {
        for (const std::filesystem::path& step : std::filesystem::path(file))
          labels.insert(step.string().substr(0, step.string().find('.')));
      }
    }
    return labels;
  };
  std::size_t longest = 0;
  for (const std::string& label : labels_of(defined)) {
    const auto shares_it = [&](const DefinedWorkspace* other) {
      return other != &defined && labels_of(*other).contains(label);
    };
    if (has_word(text, label) && !has_word(root.path(), label) &&
        std::none_of(root.workspaces.begin(), root.workspaces.end(), shares_it)) {
      longest = std::max(longest, label.size());
    }
  }
  return longest;
}

bool contradicts(const Backend& recorded, const DefinedWorkspace& defined) {
  const std::string selected = setting_of(recorded, kWorkspaceSetting, "default");
  if (!defined.cli_workspace.empty() && defined.cli_workspace != selected) return true;
  if (!defined.backend) return false;
  const StateLocation ours = location_in(*defined.backend, defined.cli_workspace);
  return ours.certain && to_string(ours) != to_string(location_in(recorded, selected));
}

// Chooses among equally sure matches with the workspaces of one root, by the backend that a saved plan records and then
// by the words in the export's name. If neither tells, the result has only the root.
Match choose_workspace(std::vector<Match> matches, const std::string& name, const std::optional<Backend>& recorded) {
  Match root_only{.root = matches.front().root, .ground = matches.front().ground, .extent = matches.front().extent};
  if (root_only.ground != Ground::backend && recorded)
    std::erase_if(matches, [&](const Match& match) { return contradicts(*recorded, *match.defined); });
  if (matches.empty()) return root_only;
  const Match& first = matches.front();
  const auto is_run_alike = [&](const Match& other) {
    return other.defined == first.defined ||
           (!first.cli_workspace.empty() && other.cli_workspace == first.cli_workspace &&
            other.defined->backend_config == first.defined->backend_config);
  };
  // A state that fits a root but lies elsewhere than its backend says may be that of an environment with no files.
  const bool lies_elsewhere = first.ground >= Ground::root_name && !first.defined->state.empty();
  if (!lies_elsewhere && std::all_of(matches.begin(), matches.end(), is_run_alike)) return first;
  Match chosen = root_only;
  std::size_t longest = 0;
  for (const Match& match : matches) {
    const std::size_t size = longest_label_in(name, *match.defined, *match.root);
    if (size > 0 && size >= longest) chosen = size > longest ? match : root_only;
    longest = std::max(longest, size);
  }
  return chosen;
}

std::vector<Match> one_for_each_root(std::vector<Match> matches, const std::string& name,
                                     const std::optional<Backend>& recorded) {
  std::vector<Match> chosen;
  for (auto first = matches.begin(); first != matches.end();) {
    const RootModule* root = first->root;
    const auto others = std::stable_partition(first, matches.end(), [&](const Match& one) { return one.root == root; });
    chosen.push_back(choose_workspace({first, others}, name, recorded));
    first = others;
  }
  return chosen;
}

void keep_surest(std::vector<Match>& matches) {
  const auto is_surer = [](const Match& a, const Match& b) { return a.is_surer_than(b); };
  if (matches.empty()) return;
  const Match surest = *std::min_element(matches.begin(), matches.end(), is_surer);
  std::erase_if(matches, [&](const Match& match) { return surest.is_surer_than(match); });
}

void add_whole_root(const RootModule& root, Ground ground, std::size_t extent, std::vector<Match>& matches) {
  for (const DefinedWorkspace* defined : root.workspaces) matches.push_back({&root, defined, ground, extent});
}

bool spans_roots(const std::vector<Match>& matches) {
  return std::any_of(matches.begin(), matches.end(),
                     [&](const Match& one) { return one.root != matches.front().root; });
}

}  // namespace

bool has_word(std::string_view text, std::string_view word) {
  const auto is_edge = [&](std::size_t at) {
    return at >= text.size() || std::isalnum(static_cast<unsigned char>(text[at])) == 0;
  };
  for (std::size_t at = text.find(word); !word.empty() && at != kNowhere; at = text.find(word, at + 1)) {
    if ((at == 0 || is_edge(at - 1)) && is_edge(at + word.size())) return true;
  }
  return false;
}

const TopAddresses& RootModule::addresses() const {
  std::call_once(once, [&] { declared = addresses_declared(*estate, *workspaces.front()); });
  return declared;
}

bool Match::is_surer_than(const Match& other) const {
  return std::tuple(ground, other.extent, !cli_workspace.empty()) <
         std::tuple(other.ground, extent, !other.cli_workspace.empty());
}

Matcher::Matcher(const std::deque<RootModule>& roots) : roots_(roots) {
  for (const RootModule& root : roots) {
    for (const DefinedWorkspace* defined : root.workspaces) add_paths(root, *defined);
  }
}

void Matcher::add_paths(const RootModule& root, const DefinedWorkspace& defined) {
  const Backend backend = defined.backend.value_or(Backend{.type = "local"});
  const std::string bucket = bucket_of(backend);
  if (!bucket.empty()) buckets_.insert(bucket);
  const auto add = [&](std::string path, const std::string& selected) {
    const bool is_own = selected == defined.cli_workspace || (defined.cli_workspace.empty() && selected == "default");
    const std::size_t star = selected == "*" ? path.find('*') : kNowhere;
    if (path.empty() || (selected == "*" && star == kNowhere)) return;
    paths_.push_back({&root, &defined, std::move(path), bucket, is_own ? "" : selected, star});
  };
  add(defined.state, defined.cli_workspace);
  for (const std::string& selected :
       std::set<std::string>{defined.cli_workspace.empty() ? "default" : defined.cli_workspace, "default", "*"}) {
    if (backend.type != "local") {
      add(state_in_bucket(backend, selected), selected);
      continue;
    }
    const std::string file = selected == "default" ? setting_of(backend, "path", "terraform.tfstate")
                                                   : setting_of(backend, "workspace_dir", "terraform.tfstate.d") + '/' +
                                                         selected + "/terraform.tfstate";
    for (const std::string& directory : {root.directory, root.path()})
      add((std::filesystem::path(directory) / file).lexically_normal(), selected);
  }
}

// The last `own_size` characters of `path` are those under the directory that was searched.
void Matcher::match_state_path(const std::string& path, std::size_t own_size, std::vector<Match>& matches) const {
  const std::string_view own = std::string_view(path).substr(path.size() - own_size);
  for (const StatePath& state : paths_) {
    Match match{state.root, state.defined, Ground::state_path, state.path.size(), state.cli_workspace};
    if (state.star != kNowhere) {
      match.cli_workspace = fill_star(path, state.path, state.star);
      if (match.cli_workspace.empty()) continue;
      match.extent += match.cli_workspace.size() - 1;
    } else if (!ends_in(path, state.path)) {
      if (ends_in(state.path, own) && (own.find('/') != kNowhere || !is_generic_stem(stem_of(own))))
        matches.push_back({state.root, state.defined, Ground::path_start, own_size, state.cli_workspace});
      continue;
    }
    const std::string_view folder = step_before(path, match.extent);
    const bool in_own_bucket = !state.bucket.empty() && folder == state.bucket;
    if (!in_own_bucket && !state.bucket.empty() && buckets_.contains(folder)) continue;
    if (!in_own_bucket && (match.extent < own_size || state.star == 0)) match.ground = Ground::path_end;
    if (in_own_bucket) match.extent += folder.size() + 1;
    matches.push_back(std::move(match));
  }
}

void Matcher::match_backend(const Backend& backend, std::vector<Match>& matches) const {
  if (backend.type == "local") return;
  const std::string path = state_in_bucket(backend, "");
  const std::string bucket = bucket_of(backend);
  std::vector<Match> by_path;
  if (!path.empty()) match_state_path(bucket + '/' + path, path.size(), by_path);
  for (Match& match : by_path) {
    const std::optional<Backend>& defined = match.defined->backend;
    if (match.ground != Ground::state_path || !defined || defined->type != backend.type) continue;
    match.ground = Ground::backend;
    if (bucket_of(*defined).empty() || bucket_of(*defined) == bucket) matches.push_back(std::move(match));
  }
  if (!path.empty()) return;
  // The other backends keep no files, but still say where the state is.
  const std::string location = to_string(locate_state(backend, ""));
  for (const RootModule& root : roots_) {
    for (const DefinedWorkspace* defined : root.workspaces) {
      if (!defined->backend || defined->backend->type != backend.type) continue;
      const StateLocation ours = location_in(*defined->backend, defined->cli_workspace);
      if (ours.complete && to_string(ours) == location) matches.push_back({&root, defined, Ground::backend});
    }
  }
}

void Matcher::match_name(const WorkspaceFiles& files, std::vector<Match>& matches) const {
  const std::string& name = files.name;
  // The name is that of the workspace, or would be if a directory further up had been searched.
  const auto is_called = [&](const std::string& other) {
    return name == other || (ends_in(other, name) && ends_in(files.place, other));
  };
  for (const RootModule& root : roots_) {
    if (is_called(root.path())) {
      add_whole_root(root, Ground::root_path, root.path().size(), matches);
    } else if (has_word(name, root.path()) && root.path() != ".") {
      add_whole_root(root, Ground::root_name, root.path().size(), matches);
    }
    for (const DefinedWorkspace* defined : root.workspaces) {
      if (is_called(defined->name)) {
        matches.push_back({&root, defined, Ground::name, defined->name.size()});
      } else if (find_export(files, DocumentKind::raw_state) == nullptr && ends_in(name, defined->name)) {
        matches.push_back({&root, defined, Ground::path_end, defined->name.size()});
      }
    }
  }
}

std::vector<Match> Matcher::match_addresses(const TopAddresses& recorded) const {
  std::vector<Match> matches;
  for (const RootModule& root : roots_) {
    const std::size_t fit = root.takes_guesses ? fit_of(recorded, root.addresses()) : 0;
    if (fit > 0) add_whole_root(root, Ground::addresses, fit, matches);
  }
  return matches;
}

// The surest of the matches that the export's addresses bear out. If there are none, the addresses alone decide.
std::vector<Match> Matcher::check_by_addresses(std::vector<Match> matches, const TopAddresses& recorded) const {
  std::erase_if(matches, [&](const Match& match) {
    // An empty state, or a root that cannot be read, gives a guess nothing to stand on.
    if (match.ground == Ground::root_name) return fit_of(recorded, match.root->addresses()) == 0;
    return !may_belong(recorded, match.root->addresses());
  });
  if (matches.empty()) matches = match_addresses(recorded);
  keep_surest(matches);
  return matches;
}

std::vector<Match> Matcher::match(const WorkspaceFiles& files, std::size_t max_size) const {
  std::vector<Match> matches;
  const std::optional<Backend> backend = backend_of_saved_plan(files, max_size);
  if (backend) match_backend(*backend, matches);
  if (const InputFile* state = find_export(files, DocumentKind::raw_state);
      state != nullptr && !files.directory.empty()) {
    const std::string path = files.directory + '/' + std::string(uncompressed(last_step(state->path)));
    match_state_path(path, path.size() - files.searched_directory.size() - 1, matches);
  }
  match_name(files, matches);
  std::erase_if(matches, [](const Match& match) { return match.is_guess() && !match.root->takes_guesses; });

  const auto home =
      std::find_if(roots_.begin(), roots_.end(), [&](const RootModule& root) { return lies_in_root(files, root); });
  if (home != roots_.end()) {
    std::erase_if(matches, [&](const Match& match) { return match.root != &*home; });
    add_whole_root(*home, Ground::in_root, 0, matches);
  }
  std::vector<Match> surest = matches;
  keep_surest(surest);
  // Reading the addresses takes a second pass over the export, which a whole path in a bucket does not need.
  const auto is_beyond_doubt = [](const Match& match) {
    return match.ground <= Ground::state_path && match.cli_workspace.empty() &&
           match.defined->state.find('/') != kNowhere;
  };
  if (home == roots_.end() && (surest.empty() || spans_roots(surest) || !is_beyond_doubt(surest.front()))) {
    surest = check_by_addresses(std::move(matches), addresses_recorded(files, max_size));
  }
  const std::string words = files.name + (backend ? ' ' + setting_of(*backend, kWorkspaceSetting) : "");
  return one_for_each_root(std::move(surest), words, backend);
}

}  // namespace tfreach::ingest
