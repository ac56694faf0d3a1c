#include "ingest/read/discovery/pairing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "ingest/read/discovery/match_definition.hpp"
#include "ingest/read/discovery/matching.hpp"
#include "ingest/read/discovery/walk.hpp"
#include "ingest/read/source/checkout.hpp"
#include "schema/parallel.hpp"

namespace tfreach::ingest {
namespace {

constexpr const char* kPairingCure = "give its `root` and `state` in a `workspace` block of tfreach.hcl";

struct RunCheckout {
  std::shared_ptr<const Estate> estate;
  bool is_source = false;    // given with --source
  bool is_searched = false;  // given as a PATH
};

// What an export is matched with. A workspace of a checkout can take one export of each kind.
struct Claim {
  const DefinedWorkspace* defined = nullptr;
  std::string cli_workspace;
  bool joins_state = false;  // it is a plan that may be merged with the workspace's state

  bool operator<(const Claim& other) const {
    return std::tie(defined, cli_workspace, joins_state) <
           std::tie(other.defined, other.cli_workspace, other.joins_state);
  }
};

std::string directory_of_root(const Estate& estate, const std::string& root) {
  return root == "." ? estate.directory : estate.directory + '/' + root;
}

bool holds_file(const std::string& directory, const char* name) {
  std::error_code error;
  return std::filesystem::exists(std::filesystem::path(directory) / name, error);
}

bool has_export(const WorkspaceFiles& files, DocumentKind kind) {
  return std::any_of(files.exports.begin(), files.exports.end(),
                     [&](const InputFile& file) { return file.kind == kind; });
}

bool is_bare_source(const WorkspaceFiles& files) { return files.exports.empty() && !files.source_directory.empty(); }

// Whether a searched directory is worth reading as a checkout. That parses all its source, which is wasted on a tree of
// exports that each have their source beside them.
bool may_be_checkout(const SearchedSource& source, const std::vector<WorkspaceFiles>& workspaces) {
  const auto is_there = [&](const char* name) { return holds_file(source.place, name); };
  const auto marks = {"tfreach.hcl", "atlantis.yaml", ".git", ".github", "CODEOWNERS"};
  if (source.has_idle_source || std::any_of(marks.begin(), marks.end(), is_there)) return true;
  const auto is_top = [&](const WorkspaceFiles& files) {
    return files.place == source.place && !files.source_directory.empty();
  };
  const auto lacks_source = [](const WorkspaceFiles& files) { return files.source_directory.empty(); };
  const auto is_local_state = [&](const WorkspaceFiles& files) {
    return files.searched_directory == source.place && files.place.find("/terraform.tfstate.d/") != std::string::npos;
  };
  return std::any_of(workspaces.begin(), workspaces.end(), is_local_state) ||
         (std::any_of(workspaces.begin(), workspaces.end(), is_top) &&
          std::any_of(workspaces.begin(), workspaces.end(), lacks_source));
}

// A state that is named after its root, though the backend keeps it under another path.
bool is_out_of_place(const WorkspaceFiles& files, const Match& match) {
  return match.ground == Ground::root_path && !match.defined->state.empty() &&
         has_export(files, DocumentKind::raw_state);
}

const char* words_for(Ground ground) {
  if (ground == Ground::root_path) return "its name";
  if (ground == Ground::path_end) return "the end of its path";
  if (ground == Ground::path_start) return "its path, which is the end of that state's";
  return ground == Ground::root_name ? "its name and its addresses" : "its addresses alone";
}

class Pairing {
 public:
  Pairing(Discovery& found, const DiscoveryOptions& options) : found_(found), options_(options) {}

  void run() {
    read_checkouts();
    if (checkouts_.empty()) return;
    match_exports();
    settle_rivals();
    for (std::size_t index = 0; index < matches_.size(); ++index) attach(found_.workspaces[index], matches_[index]);
    drop_needless();
    if (!options_.workspace) add_workspaces_left_over();
    share_exports();
  }

 private:
  void read_checkouts() {
    for (const std::string& path : options_.checkouts) checkouts_[place_of_directory(path)].is_source = true;
    for (const SearchedSource& source : found_.sources) {
      if (checkouts_.contains(source.place) || (!options_.workspace && may_be_checkout(source, found_.workspaces)))
        checkouts_[source.place].is_searched = true;
    }
    for (auto& [place, checkout] : checkouts_) {
      checkout.estate = std::make_shared<const Estate>(read_estate(place));
      const Estate& estate = *checkout.estate;
      found_.notices.insert(found_.notices.end(), estate.notices.begin(), estate.notices.end());
      if (checkout.is_source && estate.workspaces.empty()) found_.notices.push_back(place + " holds no root module");
      std::map<std::string, RootModule*> by_path;
      for (const DefinedWorkspace& defined : estate.workspaces) {
        RootModule*& root = by_path[defined.root];
        if (root == nullptr) root = &roots_.emplace_back();
        root->estate = checkout.estate;
        root->directory = directory_of_root(estate, defined.root);
        root->takes_guesses = checkout.is_source;
        root->workspaces.push_back(&defined);
      }
    }
  }

  // Whether these exports lack source although the run has a checkout that could have been meant for them.
  bool expects_root(const WorkspaceFiles& files) const {
    return files.source_directory.empty() && files.problem.empty() &&
           std::any_of(checkouts_.begin(), checkouts_.end(), [&](const auto& checkout) {
             return checkout.second.is_source ||
                    (!checkout.second.estate->workspaces.empty() && !is_in_directory(files.place, checkout.first));
           });
  }

  void match_exports() {
    const Matcher matcher(roots_);
    std::vector<std::vector<Match>> all(found_.workspaces.size());
    run_in_parallel(all.size(), options_.jobs, [&](std::size_t index) {
      const WorkspaceFiles& files = found_.workspaces[index];
      if (files.problem.empty()) all[index] = matcher.match(files, options_.max_size);
    });
    for (std::size_t index = 0; index < all.size(); ++index) {
      WorkspaceFiles& files = found_.workspaces[index];
      const bool is_match =
          all[index].size() == 1 && (!is_bare_source(files) || all[index][0].ground == Ground::in_root);
      matches_.push_back(is_match ? all[index].front() : Match());
      if (!is_match && expects_root(files)) files.warnings.push_back(why_unpaired(all[index]));
    }
  }

  std::string why_unpaired(const std::vector<Match>& matches) const {
    if (matches.empty() && options_.checkouts.empty()) {
      return "no root module has a state at this path, so it is read without source. "
             "Give the checkout with --source, which also pairs by addresses";
    }
    if (matches.empty()) {
      return fmt::format("no root module of the checkout fits it, so it is read without source. If one is its own, {}",
                         kPairingCure);
    }
    std::vector<std::string> paths;
    paths.reserve(matches.size());
    for (const Match& match : matches)
      paths.push_back(checkouts_.size() > 1 ? match.root->directory : match.root->path());
    return fmt::format("several root modules fit it ({}), so it is read without source. To choose, {}",
                       fmt::join(paths, ", "), kPairingCure);
  }

  // Where several exports match one workspace of a checkout, the surest state and the surest plan get it, and are
  // merged. The others keep only the root, as do all of them in a tie.
  void settle_rivals() {
    std::map<Claim, std::vector<std::size_t>> claims;
    for (std::size_t index = 0; index < matches_.size(); ++index) {
      const WorkspaceFiles& files = found_.workspaces[index];
      const Match& match = matches_[index];
      if (match.defined == nullptr || is_bare_source(files)) continue;
      const bool joins_state = match.root->takes_guesses && !match.is_guess() &&
                               !has_export(files, DocumentKind::raw_state) && !has_export(files, DocumentKind::state);
      claims[{match.defined, match.cli_workspace, joins_state}].push_back(index);
    }
    for (auto& [claim, rivals] : claims) {
      const auto is_surer = [&](std::size_t a, std::size_t b) { return matches_[a].is_surer_than(matches_[b]); };
      std::stable_sort(rivals.begin(), rivals.end(), is_surer);
      const bool has_winner = rivals.size() == 1 || is_surer(rivals[0], rivals[1]);
      for (std::size_t rank = has_winner ? 1 : 0; rank < rivals.size(); ++rank)
        matches_[rivals[rank]].defined = nullptr;
      // The claims of states sort before those of plans, so their rivals are in order by now.
      const auto states = claims.find({.defined = claim.defined, .cli_workspace = claim.cli_workspace});
      if (!has_winner || !claim.joins_state || states == claims.end()) continue;
      Match& of_state = matches_[states->second.front()];
      if (of_state.is_guess()) of_state.defined = nullptr;
      if (of_state.defined != nullptr) merge(rivals.front(), found_.workspaces[states->second.front()]);
    }
  }

  void merge(std::size_t plan, WorkspaceFiles& state) {
    const WorkspaceFiles& files = found_.workspaces[plan];
    state.exports.insert(state.exports.end(), files.exports.begin(), files.exports.end());
    if (state.source_directory.empty()) state.source_directory = files.source_directory;
    merged_plans_.insert(plan);
  }

  void attach(WorkspaceFiles& files, const Match& match) {
    if (match.root == nullptr) return;
    const RootModule& root = *match.root;
    files.has_root_alone = match.defined == nullptr;
    if (!is_in_directory(files.place, root.estate->directory)) paired_from_outside_.insert(root.directory);
    if (match.defined == nullptr && files.source_directory.empty()) {
      files.warnings.push_back(
          fmt::format("its root module is {}, but it cannot be told which of that root's workspaces it is, "
                      "so it has no backend settings and no var files. To settle that, {}",
                      root.path(), kPairingCure));
    } else if (match.defined != nullptr && (match.is_guess() || is_out_of_place(files, match))) {
      files.notices.push_back(
          fmt::format("taken for {} of the root module {}, by {}. If that is wrong, {}",
                      match.cli_workspace.empty() ? match.defined->name : "the CLI workspace " + match.cli_workspace,
                      root.path(), words_for(match.ground), kPairingCure));
    }
    attach_root(files, root.estate, definition_for(match, files));
  }

  // The .tf files in a PATH itself are a workspace, named after that directory. That one makes way for the states of
  // the same root and for the names in tfreach.hcl, and is none if it only has settings for the roots below it.
  bool makes_way(const WorkspaceFiles& top, const Match& match) const {
    const auto checkout = checkouts_.find(top.place);
    if (!is_bare_source(top) || checkout == checkouts_.end() || options_.workspace) return false;
    const Estate& estate = *checkout->second.estate;
    if (match.root == nullptr) return !estate.workspaces.empty() && declares_nothing(estate.directory);
    return paired_from_outside_.contains(top.place) || holds_file(top.place, "tfreach.hcl");
  }

  void drop_needless() {
    std::vector<WorkspaceFiles> kept;
    for (std::size_t index = 0; index < matches_.size(); ++index) {
      WorkspaceFiles& files = found_.workspaces[index];
      const Match& match = matches_[index];
      if (merged_plans_.contains(index) || makes_way(files, match)) continue;
      if (match.defined != nullptr && match.cli_workspace.empty()) taken_.insert(match.defined);
      if (match.root != nullptr && match.defined == nullptr) root_only_.emplace(match.root, files.name);
      kept.push_back(std::move(files));
    }
    found_.workspaces = std::move(kept);
  }

  void add_workspaces_left_over() {
    std::set<std::string> names;
    for (const WorkspaceFiles& files : found_.workspaces) names.insert(files.name);
    for (const RootModule& root : roots_) {
      for (const DefinedWorkspace* defined : root.workspaces) {
        if (taken_.contains(defined)) continue;
        const std::string name = name_without_state(root, *defined);
        if (std::string reason = reason_not_to_store(root, *defined, names.contains(name)); !reason.empty()) {
          found_.unstored.push_back({name, root.path(), std::move(reason)});
          continue;
        }
        // A place stands for one workspace, and keeps its name, which would overrule that in tfreach.hcl.
        const bool has_place = root.workspaces.size() == 1 && defined->stated.empty();
        WorkspaceFiles files{.name = name, .place = has_place ? root.directory : "", .is_left_over = true};
        attach_root(files, root.estate, *defined);
        found_.workspaces.push_back(std::move(files));
      }
    }
  }

  std::string name_without_state(const RootModule& root, const DefinedWorkspace& defined) const {
    if (!options_.root || !defined.state.empty()) return defined.name;
    const std::filesystem::path above =
        std::filesystem::path(root.estate->directory).lexically_relative(place_of_directory(*options_.root));
    return above.empty() || *above.begin() == ".." ? defined.name : (above / defined.name).lexically_normal().string();
  }

  std::string reason_not_to_store(const RootModule& root, const DefinedWorkspace& defined, bool is_name_taken) const {
    if (const auto other = root_only_.find(&root); other != root_only_.end()) {
      return fmt::format(
          "not ingested, as {} has the same root module, {}, and may be this workspace. To tell them apart, {}",
          other->second, root.path(), kPairingCure);
    }
    if (is_name_taken)
      return fmt::format(
          "the root module {} is not ingested, as another workspace has its name. Name it in tfreach.hcl", root.path());
    if (checkouts_.at(root.estate->directory).is_searched) return "";
    return fmt::format(
        "found no state or plan for the root module {}{}, so it is not ingested. To store its source alone, also give "
        "the checkout as a PATH",
        root.path(), defined.state.empty() ? "" : fmt::format(" (its state is {})", defined.state));
  }

  void share_exports() {
    std::map<const Estate*, std::shared_ptr<std::map<std::string, InputFile>>> by_estate;
    std::map<std::pair<const Estate*, std::string>, std::size_t> counts;
    for (const WorkspaceFiles& files : found_.workspaces) {
      if (files.estate) ++counts[{files.estate.get(), files.defined->root}];
    }
    for (WorkspaceFiles& files : found_.workspaces) {
      if (!files.estate) continue;
      auto& exports = by_estate[files.estate.get()];
      if (!exports) exports = std::make_shared<std::map<std::string, InputFile>>();
      files.exports_by_root = exports;
      const bool shares_root = counts[{files.estate.get(), files.defined->root}] > 1;
      for (const DocumentKind kind : {DocumentKind::raw_state, DocumentKind::state, DocumentKind::plan}) {
        for (const InputFile& file : files.exports) {
          if (file.kind != kind || !file.problem.empty() || file.content) continue;
          exports->emplace(export_key_of(files.defined->name), file);
          if (!shares_root) exports->emplace(files.defined->root, file);
        }
      }
    }
  }

  Discovery& found_;
  const DiscoveryOptions& options_;
  std::map<std::string, RunCheckout> checkouts_;  // by their places
  std::deque<RootModule> roots_;
  std::vector<Match> matches_;                 // for each workspace that was found; without a root for none
  std::set<std::size_t> merged_plans_;         // those of them that joined a state
  std::set<std::string> paired_from_outside_;  // the directories of roots with an export outside their checkout
  std::set<const DefinedWorkspace*> taken_;
  std::map<const RootModule*, std::string> root_only_;  // with the name of an export that has only this root
};

}  // namespace

void pair_with_checkouts(Discovery& found, const DiscoveryOptions& options) { Pairing(found, options).run(); }

void attach_root(WorkspaceFiles& files, const std::shared_ptr<const Estate>& estate, DefinedWorkspace defined) {
  const std::string directory = directory_of_root(*estate, defined.root);
  files.var_files = defined.var_files;
  if (files.source_directory.empty()) {
    files.source_directory = directory;
    files.searched_directory = estate->directory;
  } else if (const std::string own = place_of_directory(files.source_directory); own != directory) {
    // A copy of the source may lack the var files.
    for (std::string& file : files.var_files) {
      if (!holds_file(own, file.c_str())) file = (std::filesystem::path(directory) / file).lexically_relative(own);
    }
  }
  files.estate = estate;
  files.defined = std::move(defined);
}

}  // namespace tfreach::ingest
