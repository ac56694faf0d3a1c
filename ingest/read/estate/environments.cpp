#include "ingest/read/estate/environments.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/estate/root_backend.hpp"
#include "ingest/workspace/state_location.hpp"
#include "schema/ascii.hpp"

namespace tfreach::ingest {
namespace {

using WordList = std::vector<std::string>;
using SettingsFiles = std::vector<SettingsFile>;

constexpr std::size_t kShortestAbbreviation = 3;

bool has_word(const WordList& words, const std::string& word) { return std::ranges::find(words, word) != words.end(); }

bool has_words(const WordList& words, const WordList& some) {
  return std::ranges::all_of(some, [&](const std::string& word) { return has_word(words, word); });
}

bool same_words(const WordList& a, const WordList& b) { return has_words(a, b) && has_words(b, a); }

bool set_the_same_name(const SettingsFile& a, const SettingsFile& b) {
  return std::ranges::any_of(a.names, [&](const std::string& name) { return b.names.contains(name); });
}

// Drops the words of a directory that holds all the files, since `deploy` does not tell `deploy/dev.tfvars` from
// `deploy/prod.tfvars`.
void drop_common_directories(SettingsFiles& files, const std::string& root) {
  std::map<std::string, std::size_t> counts;
  std::size_t total = 0;
  for (const SettingsFile& file : files) {
    if (file.words.empty()) continue;
    ++total;
    const WordList words = environment_words(text::directory_name(file.path), root);
    for (const std::string& word : std::set(words.begin(), words.end())) ++counts[word];
  }
  for (SettingsFile& file : files) {
    std::erase_if(file.words, [&](const std::string& word) { return total > 1 && counts[word] == total; });
  }
}

// The name as the path spells it, from its first word to its last: `prod_eu` for `envs/prod_eu.tfvars`.
std::string label_of(const SettingsFile& file) {
  for (const char* separator : {"-", "_", "."}) {
    std::string label = fmt::format("{}", fmt::join(file.words, separator));
    if (file.path.find(label) != std::string::npos) return label;
  }
  return fmt::format("{}", fmt::join(file.words, "-"));
}

// Whether one word is the start of the other, as `prod` is of `production`, but not of `prod2`.
bool abbreviate(const std::string& a, const std::string& b) {
  return std::min(a.size(), b.size()) >= kShortestAbbreviation && (a.starts_with(b) || b.starts_with(a)) &&
         !is_digit(a.back()) && !is_digit(b.back());
}

// Where no other file sets the same variables, only its name tells `prod.tfvars` from `secrets.tfvars`.
bool has_stage_word(const SettingsFile& file) {
  static const RE2 pattern(
      "(?i)(dev(elopment)?|test(ing)?|qa|uat|sandbox|stg|stag(e|ing)|(pre|non)?pro?d(uction)?)\\d*");
  return std::ranges::any_of(file.words, [](const std::string& word) { return RE2::FullMatch(word, pattern); });
}

bool is_hcp(const std::optional<Backend>& backend) {
  return backend && (backend->type == "cloud" || backend->type == "remote");
}

struct Environment {
  WordList words;
  DefinedWorkspace workspace;
};

class EnvironmentFinder {
 public:
  EnvironmentFinder(const FileTree& tree, const SourceDirectory& root, RootSettings settings)
      : tree_(tree), root_(root), settings_(std::move(settings)), backend_(backend_of_root(tree, root, {}, {})) {
    for (SettingsFiles* files : {&settings_.backend_files, &settings_.var_files}) {
      drop_common_directories(*files, root.path);
      // The general ones first, so that the particular ones override them.
      std::ranges::stable_sort(*files, {}, [](const SettingsFile& file) {
        return std::tuple(file.words.size(), file.is_own, !file.is_common);
      });
    }
  }

  std::vector<DefinedWorkspace> run(const std::vector<DeclaredRun>& declared, std::vector<std::string>& unused) {
    add_backend_files();
    const bool by_backend = std::ranges::any_of(found_, [](const Environment& one) { return !one.words.empty(); });
    for (const DeclaredRun& one : declared) add_declared(one);
    if (!backend_ || backend_->type == "local") add_local_workspaces();
    if (!has_named_runs_) add_default_of_block();
    if (!by_backend && !has_named_runs_) add_var_files();
    if (found_.empty()) found_.push_back({});
    spell_as_environments();
    std::vector<DefinedWorkspace> workspaces;
    for (Environment& one : found_) {
      if (one.workspace.var_files.empty()) one.workspace.var_files = var_files_of(one);
      one.workspace.root = root_.path;
      workspaces.push_back(one.workspace);
    }
    for (const SettingsFile& file : settings_.var_files) {
      const auto uses = [&](const DefinedWorkspace& one) { return has_word(one.var_files, file.path); };
      if (file.is_own && std::ranges::none_of(workspaces, uses))
        unused.push_back(text::join_paths(root_.path, file.path));
    }
    return workspaces;
  }

 private:
  std::string state_with(const WordList& backend_config, const WordList& var_files = {}) const {
    const std::optional<Backend> backend = backend_of_root(tree_, root_, backend_config, var_files);
    return backend ? to_string(locate_state(*backend, root_.path)) : "";
  }

  // Whether the file only supplies what others leave out, as a file with the bucket does for those with a key.
  bool is_base_of_others(const SettingsFile& file) const {
    const auto extends = [&](const SettingsFile& other) {
      if (&other == &file || !has_words(other.words, file.words)) return false;
      if (same_words(other.words, file.words) && &other < &file) return false;
      return state_with({file.path}) == state_with({}) ||
             state_with({file.path, other.path}) != state_with({other.path});
    };
    return std::ranges::any_of(settings_.backend_files, extends);
  }

  void add_backend_files() {
    std::vector<const SettingsFile*> bases;
    std::vector<const SettingsFile*> placing;
    const bool has_own = std::ranges::any_of(settings_.backend_files, &SettingsFile::is_own);
    for (const SettingsFile& file : settings_.backend_files) {
      const bool only_adds = has_own && !file.is_own && file.words.empty();
      (only_adds || is_base_of_others(file) ? bases : placing).push_back(&file);
    }
    // A root with files of its own for some environments is not run in the others.
    if (std::ranges::any_of(placing, [](const SettingsFile* file) { return file->is_own && !file->words.empty(); })) {
      std::erase_if(placing, [](const SettingsFile* file) { return !file->is_own; });
    }
    for (const SettingsFile* file : placing) {
      DefinedWorkspace workspace{.name = label_of(*file), .evidence = {"the backend file " + file->path}};
      for (const SettingsFile* base : bases) {
        if (has_words(file->words, base->words)) workspace.backend_config.push_back(base->path);
      }
      workspace.backend_config.push_back(file->path);
      found_.push_back({file->words, std::move(workspace)});
    }
  }

  // The workspace that has no name yet, which is taken out so that named ones can be made from it.
  DefinedWorkspace take_unnamed() {
    if (found_.size() == 1 && found_.front().words.empty() && found_.front().workspace.name.empty()) {
      unnamed_ = std::move(found_.front().workspace);
      found_.clear();
    }
    return unnamed_;
  }

  // A run that Atlantis or HCP Terraform declares completes the environment that was found for it, or else adds one.
  void add_declared(const DeclaredRun& run) {
    const bool names_files = !run.backend_config.empty() || !run.var_files.empty();
    const bool is_fixed = is_hcp(backend_) && backend_->settings.contains("workspaces.name");
    std::string selected = is_fixed ? "" : run.cli_workspace;
    if (is_hcp(backend_) && backend_->settings.contains("workspaces.prefix")) {
      const std::string& prefix = backend_->settings.at("workspaces.prefix");
      if (selected.starts_with(prefix)) selected.erase(0, prefix.size());
    }
    if (!names_files && selected.empty()) return;
    has_named_runs_ = true;
    WordList words = environment_words(selected.empty() ? run.label : selected, root_.path);
    DefinedWorkspace workspace = take_unnamed();
    const auto same = std::ranges::find_if(found_, [&](const Environment& one) {
      const DefinedWorkspace& other = one.workspace;
      if (!other.cli_workspace.empty() && other.cli_workspace != selected) return false;
      if (run.backend_config.empty()) return same_words(one.words, words);
      return !other.backend_config.empty() &&
             other.backend_config.back() == text::clean_path(run.backend_config.back());
    });
    if (same != found_.end()) {
      workspace = std::move(same->workspace);
      words = std::move(same->words);
      found_.erase(same);
    }
    if (workspace.name.empty()) workspace.name = selected.empty() ? run.label : selected;
    workspace.cli_workspace = selected;
    const auto clean = [](WordList items) {
      for (std::string& item : items) item = item.find('=') == std::string::npos ? text::clean_path(item) : item;
      return items;
    };
    if (!run.backend_config.empty()) workspace.backend_config = clean(run.backend_config);
    workspace.var_files = clean(run.var_files);
    workspace.evidence.push_back(run.evidence);
    found_.push_back({std::move(words), std::move(workspace)});
  }

  void add_local_workspaces() {
    for (const std::string& name : local_workspaces(tree_, root_.path)) {
      const std::string selected = name == "default" ? "" : name;
      const auto is_it = [&](const Environment& one) { return one.workspace.cli_workspace == selected; };
      has_named_runs_ = true;
      if (std::ranges::any_of(found_, is_it)) continue;
      found_.push_back({environment_words(selected, root_.path), {.name = selected, .cli_workspace = selected}});
    }
  }

  // A `backend` block with `key = "dev/app"`, beside a `dev.tfvars`, makes the workspace `dev` by itself. Backend files
  // may override the key for the other environments.
  void add_default_of_block() {
    if (!backend_ || expects_cli_workspaces(root_, backend_) || !locate_state(*backend_, "").complete) return;
    const std::string state = state_with({});
    const auto has_it = [&](const Environment& one) { return state_with(one.workspace.backend_config) == state; };
    if (std::ranges::any_of(found_, has_it)) return;
    const WordList words = environment_words(state, root_.path);
    const SettingsFile* named = nullptr;  // the last has the most words
    for (const SettingsFile& file : settings_.var_files) {
      if (!file.words.empty() && has_words(words, file.words)) named = &file;
    }
    const auto is_taken = [&](const Environment& one) { return has_words(one.words, named->words); };
    if (named == nullptr || std::ranges::any_of(found_, is_taken)) return;
    found_.push_back({named->words, {.evidence = {"its key names the var file " + named->path}}});
    has_named_runs_ = true;
  }

  // The var files that stand in each other's place, so that a run takes one of them: `dev.tfvars` and `prod.tfvars`.
  // Two files are *rivals* if their names have different words and they set the same variable.
  std::vector<const SettingsFile*> alternatives() const {
    const bool has_own = std::ranges::any_of(
        settings_.var_files, [](const SettingsFile& file) { return file.is_own && !file.words.empty(); });
    std::vector<const SettingsFile*> named;
    for (const SettingsFile& file : settings_.var_files) {
      if (!file.words.empty() && (file.is_own || (!has_own && !file.is_common))) named.push_back(&file);
    }
    std::vector<const SettingsFile*> chosen;
    for (const SettingsFile* file : named) {
      const auto rivals = [&](const SettingsFile* other) {
        const bool is_empty = file->names.empty() || other->names.empty();
        return !same_words(other->words, file->words) && (is_empty || set_the_same_name(*file, *other));
      };
      // `prod.secrets.tfvars` adds to `prod.tfvars`, and `prod.tfvars` is the base of `prod-eu` and `prod-us`.
      const auto adds_to = [&](const SettingsFile* other) {
        return has_words(file->words, other->words) && (same_words(file->words, other->words) || !rivals(other));
      };
      const auto extends = [&](const SettingsFile* other) {
        return has_words(other->words, file->words) && !rivals(other) && !same_words(other->words, file->words) &&
               std::ranges::any_of(named, [&](const SettingsFile* third) {
                 return !same_words(third->words, other->words) && has_words(third->words, file->words) &&
                        set_the_same_name(*third, *other);
               });
      };
      if (std::ranges::any_of(chosen, adds_to) || std::ranges::any_of(named, extends)) continue;
      const bool is_stage = has_stage_word(*file) && expects_cli_workspaces(root_, backend_);
      if (is_stage || std::ranges::any_of(named, rivals)) chosen.push_back(file);
    }
    return chosen;
  }

  // Makes a workspace of each alternative, unless the root plainly has only one state. They are CLI workspaces where
  // the var files do not themselves place the state.
  void add_var_files() {
    if (found_.size() > 1) return;
    const std::vector<const SettingsFile*> files = alternatives();
    if (files.empty()) return;
    const WordList config = found_.empty() ? WordList() : found_.front().workspace.backend_config;
    const std::optional<Backend> backend = backend_of_root(tree_, root_, config, {});
    const bool moves_state = std::ranges::any_of(
        files, [&](const SettingsFile* file) { return state_with(config, {file->path}) != state_with(config); });
    const bool is_expected = expects_cli_workspaces(root_, backend);
    const bool has_one_state = backend && locate_state(*backend, "").complete && !moves_state;
    if (has_one_state && !is_expected && (is_hcp(backend) || !files.front()->is_own)) return;
    // A workspace that is chosen by tags may have any name.
    const bool has_free_name = is_hcp(backend) && !backend->settings.contains("workspaces.prefix");
    const bool selects = !moves_state && (has_free_name ? root_.uses_workspace : is_expected || has_one_state);
    const DefinedWorkspace base = take_unnamed();
    for (const SettingsFile* file : files) {
      DefinedWorkspace workspace = base;
      workspace.name = label_of(*file);
      workspace.evidence.push_back("the var file " + file->path);
      if (selects && workspace.name != "default") {
        workspace.cli_workspace = workspace.name;
        workspace.evidence.emplace_back(is_expected
                                            ? "the source is written for CLI workspaces"
                                            : "one backend serves several var files, so probably CLI workspaces");
      }
      found_.push_back({file->words, std::move(workspace)});
    }
  }

  // Lets `production.tfvars` go with `prod.tfbackend`.
  void spell_as_environments() {
    for (const Environment& one : found_) known_words_.insert(one.words.begin(), one.words.end());
    std::set<std::string> written;
    for (const SettingsFile& file : settings_.var_files) written.insert(file.words.begin(), file.words.end());
    for (SettingsFile& file : settings_.var_files) {
      for (std::string& word : file.words) {
        const auto is_alike = [&](const std::string& other) {
          return !written.contains(other) && abbreviate(word, other);
        };
        if (!known_words_.contains(word) && std::ranges::count_if(known_words_, is_alike) == 1) {
          word = *std::ranges::find_if(known_words_, is_alike);
        }
      }
    }
  }

  bool goes_with(const SettingsFile& file, const Environment& environment) const {
    const auto is_anothers = [&](const std::string& word) {
      return !has_word(environment.words, word) && known_words_.contains(word);
    };
    if (std::ranges::any_of(file.words, is_anothers)) return false;
    if (file.words.empty() || same_words(file.words, environment.words)) return true;
    // `prod.tfvars` is no part of `pre-prod` if there is a `prod`.
    const auto is_exact = [&](const Environment& other) { return same_words(file.words, other.words); };
    if (std::ranges::any_of(found_, is_exact)) return false;
    if (has_words(environment.words, file.words)) return true;
    // It has words that no environment has. It belongs here unless another file could stand in its place.
    const auto is_known = [&](const std::string& word) { return known_words_.contains(word); };
    const bool names_it = std::ranges::any_of(file.words, is_known);
    if (!file.is_own || (!names_it && !environment.words.empty() && has_stage_word(file))) return false;
    return std::ranges::none_of(settings_.var_files, [&](const SettingsFile& other) {
      const bool is_here = std::ranges::any_of(other.words, is_known) && std::ranges::none_of(other.words, is_anothers);
      return &other != &file && other.is_own && !other.words.empty() && set_the_same_name(file, other) &&
             (!names_it || is_here);
    });
  }

  WordList var_files_of(const Environment& environment) const {
    WordList paths;
    for (const SettingsFile& file : settings_.var_files) {
      if (goes_with(file, environment)) paths.push_back(file.path);
    }
    return paths;
  }

  const FileTree& tree_;
  const SourceDirectory& root_;
  RootSettings settings_;
  std::optional<Backend> backend_;
  std::vector<Environment> found_;
  std::set<std::string> known_words_;  // those of all the environments
  DefinedWorkspace unnamed_;
  bool has_named_runs_ = false;  // something better than the names of var files says which workspaces there are
};

}  // namespace

std::vector<DefinedWorkspace> workspaces_of_root(const FileTree& tree, const SourceDirectory& root,
                                                 RootSettings settings, const std::vector<DeclaredRun>& declared,
                                                 std::vector<std::string>& unused_files) {
  return EnvironmentFinder(tree, root, std::move(settings)).run(declared, unused_files);
}

bool expects_cli_workspaces(const SourceDirectory& root, const std::optional<Backend>& backend) {
  if (is_hcp(backend)) return !backend->settings.contains("workspaces.name");
  return root.uses_workspace || (backend && backend->settings.contains("workspace_key_prefix"));
}

}  // namespace tfreach::ingest
