#include "ingest/read/estate/estate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/document/file_names.hpp"
#include "ingest/read/estate/atlantis.hpp"
#include "ingest/read/estate/code_owners.hpp"
#include "ingest/read/estate/environments.hpp"
#include "ingest/read/estate/naming.hpp"
#include "ingest/read/estate/overrides.hpp"
#include "ingest/read/estate/repository.hpp"
#include "ingest/read/estate/root_backend.hpp"
#include "ingest/read/source/module_files.hpp"
#include "ingest/workspace/state_location.hpp"
#include "schema/error.hpp"
#include "schema/listing.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxCodeOwnersBytes = std::size_t{3} << 20U;  // GitHub's own limit
constexpr std::size_t kNamesInNotice = 10;

class EstateReader {
 public:
  EstateReader(const FileSystem& disk, const std::filesystem::path& top)
      : estate_{.directory = top, .disk = &disk},
        tree_(list_checkout(disk, top, estate_.notices)),
        file_(read_estate_file(tree_)),
        ignored_(file_.ignored.begin(), file_.ignored.end()),
        sources_(read_source_directories(tree_)) {}

  enum class WithRepository { no, yes };

  Estate run(WithRepository with_repository) {
    find_units();
    find_declared_runs();
    check_stated_roots();
    add_roots();
    for (const Unit& unit : units_) {
      if (!is_ignored(unit.directory))
        estate_.workspaces.push_back({.root = unit.directory, .evidence = {"a Terragrunt unit"}});
    }
    for (DefinedWorkspace& workspace : estate_.workspaces) place_state(workspace);
    forget_shared_defaults();
    name_workspaces(estate_.workspaces, tree_.top.has_filename() ? tree_.top.filename().string() : "root");
    apply_overrides(tree_, file_.workspaces, estate_.workspaces);
    for (DefinedWorkspace& workspace : estate_.workspaces) {
      if (!workspace.stated.empty()) place_state(workspace);
    }
    forget_shared_defaults();
    std::ranges::sort(estate_.workspaces, {}, &DefinedWorkspace::name);
    if (with_repository == WithRepository::yes) add_repository_and_owners();
    report_directories();
    report_unread_source();
    report_states();
    report_inputs();
    estate_.ignored = file_.ignored;
    return std::move(estate_);
  }

 private:
  bool is_ignored(const std::string& directory) const {
    // Patterns are about files, so this asks for one in the directory, by a name that only `*` matches.
    const std::string file = text::join_paths(directory, " ");
    tree_.disk->spend_steps(ignored_.size());
    return std::ranges::any_of(ignored_, [&](const PathPattern& pattern) { return pattern.matches_file(file); });
  }

  void notice(const std::vector<std::string>& names, std::string_view opening, std::string_view remedy) {
    if (names.empty()) return;
    estate_.notices.push_back(fmt::format("{}: {}. {}", opening, some_of(names, kNamesInNotice), remedy));
  }

  void find_units() {
    std::vector<std::string> directories;
    for (const auto& [path, files] : tree_.directories) {
      if (std::ranges::any_of(files, is_unit_file) || files.contains("terragrunt.stack.hcl"))
        directories.push_back(path);
    }
    units_ = read_units(estate_.directory, directories, *tree_.disk);
    // Behind a link that leads out of the checkout, `read_units` cannot see that a stack has no unit file beside it.
    std::erase_if(units_, [&](const Unit& unit) {
      return std::ranges::none_of(tree_.directories.at(unit.directory), is_unit_file);
    });
    for (const Unit& unit : units_) unit_at_[unit.directory] = &unit;
  }

  void find_declared_runs() {
    for (DeclaredRun& run : read_atlantis_projects(tree_, estate_.notices)) runs_[run.root].push_back(std::move(run));
    for (const auto& [path, directory] : sources_) {
      for (const DeclaredRun& run : directory.hcp_workspaces) {
        // The workspace may be another repository's, so the root must agree that it runs there.
        const auto root = sources_.find(run.root);
        if (root == sources_.end() || !root->second.backend) continue;
        const hcl::Block& block = *root->second.backend;
        if (block.labels.empty() || block.labels.front() == "remote") runs_[run.root].push_back(run);
      }
    }
  }

  void check_stated_roots() const {
    for (const StatedWorkspace& block : file_.workspaces) {
      const std::string& root = block.settings.root;
      if (!root.empty() && !unit_at_.contains(root) && !(sources_.contains(root) && sources_.at(root).has_source)) {
        refuse_estate_file(block.line,
                           fmt::format("{} has no Terraform source and is no Terragrunt unit. Set `root` to "
                                       "the directory in which the workspace is run",
                                       root));
      }
    }
  }

  void add_roots() {
    std::map<std::string, std::string> declared;
    for (const auto& [root, runs] : runs_) declared[root] = runs.front().evidence;
    roles_ = find_root_modules(tree_, sources_, units_, declared);
    FileTree searched = tree_;
    std::erase_if(searched.directories, [&](const auto& entry) { return is_ignored(entry.first); });
    std::erase_if(roles_, [&](const auto& entry) { return is_ignored(entry.first); });
    auto settings = find_settings_files(searched, sources_, roles_, units_, estate_.notices);
    for (const auto& [path, role] : roles_) {
      if (role.kind != DirectoryRole::Kind::root) continue;
      spend_on_environments(settings[path].backend_files.size() + settings[path].var_files.size() + runs_[path].size());
      for (DefinedWorkspace& workspace :
           workspaces_of_root(tree_, sources_.at(path), std::move(settings[path]), runs_[path], unused_files_)) {
        if (std::ranges::count(workspace.evidence, role.evidence) == 0) {
          workspace.evidence.insert(workspace.evidence.begin(), role.evidence);
        }
        estate_.workspaces.push_back(std::move(workspace));
      }
    }
  }

  // `workspaces_of_root` compares each of a root's files with each pair of the others, so its work is cubic at worst.
  void spend_on_environments(std::size_t files) const {
    constexpr std::size_t kTriplesOfStep = 64;
    constexpr std::size_t kMostFiles = 100'000;  // past any limit, and short of an overflow
    files = std::min(files, kMostFiles);
    tree_.disk->spend_steps(files * files * files / kTriplesOfStep);
  }

  // Works out the backend, and from it the state, unless `tfreach.hcl` gives that.
  void place_state(DefinedWorkspace& workspace) const {
    const auto unit = unit_at_.find(workspace.root);
    workspace.is_unit = unit != unit_at_.end();
    workspace.backend = workspace.is_unit ? unit->second->backend : std::nullopt;
    const auto source = sources_.find(workspace.is_unit ? unit->second->module_directory : workspace.root);
    if (!workspace.backend && source != sources_.end()) {
      workspace.backend = backend_of_root(tree_, source->second, workspace.backend_config, workspace.var_files);
    }
    if (workspace.backend && !workspace.cli_workspace.empty()) {
      workspace.backend->settings[kWorkspaceSetting] = workspace.cli_workspace;
    }
    if (workspace.stated.contains("state")) return;
    const bool is_local = !workspace.backend || workspace.backend->type == "local";
    const std::string state =
        is_local ? local_state(workspace) : state_in_bucket(*workspace.backend, workspace.cli_workspace);
    if (!state.empty()) workspace.state = state;
  }

  bool lacks_cli_workspace(const DefinedWorkspace& workspace) const {
    return !workspace.is_unit && workspace.cli_workspace.empty() &&
           expects_cli_workspaces(sources_.at(workspace.root), workspace.backend);
  }

  // Root modules may all have one `key`, and differ only in `workspace_key_prefix`. The default state is then no one's.
  void forget_shared_defaults() {
    std::map<std::string, std::vector<DefinedWorkspace*>> by_store;
    for (DefinedWorkspace& workspace : estate_.workspaces) {
      if (!workspace.backend || !lacks_cli_workspace(workspace)) continue;
      by_store[locate_state(*workspace.backend, workspace.root).store].push_back(&workspace);
    }
    for (const auto& [store, sharers] : by_store) {
      for (DefinedWorkspace* workspace : sharers) {
        if (sharers.size() > 1 && !workspace->stated.contains("state")) workspace->state.clear();
      }
    }
  }

  // The path of a local state in the checkout. A root without a backend has one only if the file is there.
  std::string local_state(const DefinedWorkspace& workspace) const {
    Backend backend = workspace.backend.value_or(Backend{.type = "local"});
    backend.settings[kWorkspaceSetting] = workspace.cli_workspace;
    const std::string store = locate_state(backend, workspace.root).store;
    std::string path = store.substr(store.find(':') + 1);
    if (path.starts_with('/')) path = text::relative_path(path, estate_.directory);
    return !path.starts_with("../") && (workspace.backend || tree_.has_file(path)) ? path : "";
  }

  void add_repository_and_owners() {
    const Repository repository = read_repository(tree_.top);
    estate_.repository = repository.url;
    estate_.revision = repository.revision;
    const bool is_in_repository = !repository.top.empty() && !find_code_owners(repository.top).empty();
    const std::filesystem::path& top = is_in_repository ? repository.top : tree_.top;
    const std::filesystem::path file = find_code_owners(top);
    if (file.empty()) return;
    const std::optional<std::string> rules = read_small_file(*tree_.disk, file, kMaxCodeOwnersBytes);
    if (!rules) {
      estate_.notices.push_back(fmt::format("passed over {}: it is not text of at most {} MiB",
                                            file.lexically_relative(top).string(), kMaxCodeOwnersBytes >> 20U));
    }
    const CodeOwners owners(rules.value_or(""));
    for (DefinedWorkspace& workspace : estate_.workspaces) {
      if (workspace.stated.contains("owner")) continue;
      const std::set<std::string>& files = tree_.directories.at(workspace.root);
      const std::string name = workspace.is_unit           ? *std::ranges::find_if(files, is_unit_file)
                               : files.contains("main.tf") ? "main.tf"
                                                           : *std::ranges::find_if(files, is_configuration_file);
      workspace.owner =
          owners.of_file((tree_.top / workspace.root / name).lexically_normal().lexically_relative(top).string());
    }
  }

  void report_directories() {
    std::set<std::string> roots;
    for (const DefinedWorkspace& workspace : estate_.workspaces) {
      roots.insert(workspace.root);
      for (const std::string& file : workspace.var_files)
        std::erase(unused_files_, text::join_paths(workspace.root, file));
    }
    std::map<DirectoryRole::Kind, std::vector<std::string>> passed_over;
    for (const auto& [path, role] : roles_) {
      if (!roots.contains(path)) passed_over[role.kind].push_back(path == "." ? "the top directory" : path);
    }
    constexpr std::string_view kRemedy = "If one is a root module, give it a `workspace` block in tfreach.hcl";
    notice(passed_over[DirectoryRole::Kind::library], "taken for modules, though nothing here calls them", kRemedy);
    notice(passed_over[DirectoryRole::Kind::example], "taken for examples or tests, as they have no backend", kRemedy);
    notice(passed_over[DirectoryRole::Kind::shared_files], "taken for files that other directories link to", kRemedy);
    notice(passed_over[DirectoryRole::Kind::root], "tfreach.hcl leaves these root modules without a workspace",
           "Give each one, or list it in `ignore`");
    notice(unused_files_, "no workspace was found for these var files", "Name them in tfreach.hcl if one uses them");
  }

  void report_unread_source() {
    std::vector<std::string> stacks;
    std::vector<std::string> problems;
    for (const auto& [path, directory] : sources_) {
      if (is_ignored(path)) continue;
      if (directory.is_stack) stacks.push_back(path);
      problems.insert(problems.end(), directory.problems.begin(), directory.problems.end());
    }
    notice(stacks, "passed over Terraform Stacks", "Their components are no root modules");
    notice(problems, "these files could not be read", "A backend or a module call in them was not seen");
    std::vector<std::string> ungenerated;
    for (const auto& [path, files] : tree_.directories) {
      if (!files.contains("terragrunt.stack.hcl") || is_ignored(path)) continue;
      estate_.terragrunt_stacks.push_back(path);
      if (!tree_.directories.contains(text::join_paths(path, ".terragrunt-stack"))) ungenerated.push_back(path);
    }
    notice(ungenerated, "these Terragrunt stacks have no units yet", "Run `terragrunt stack generate`");
  }

  void report_states() {
    std::set<std::string> unnamed;
    std::map<std::string, std::vector<std::string>> by_state;
    for (const DefinedWorkspace& workspace : estate_.workspaces) {
      const bool is_open = lacks_cli_workspace(workspace) && workspace.stated.empty();
      if (is_open && local_workspaces(tree_, workspace.root).empty()) unnamed.insert(workspace.root);
      if (!workspace.backend || workspace.state.empty()) continue;
      const StateLocation location = locate_state(*workspace.backend, workspace.root);
      if (location.certain && !workspace.stated.contains("state"))
        by_state[to_string(location)].push_back(workspace.name);
    }
    notice({unnamed.begin(), unnamed.end()}, "these root modules are written for CLI workspaces that no file names",
           "To list them, write `workspace` blocks with `cli_workspace` in tfreach.hcl");
    for (const auto& [state, names] : by_state) {
      if (names.size() > 1)
        notice(names, "these workspaces have one and the same state", "Tell them apart in tfreach.hcl");
    }
  }

  // An `input` that names no known workspace or variable is only a notice, as the workspace may be in another checkout.
  void report_inputs() {
    for (const DefinedWorkspace& workspace : estate_.workspaces) {
      for (const StatedInput& input : workspace.inputs) {
        const std::string place = fmt::format("{}:{}", input.place.file, input.place.line);
        if (!std::ranges::binary_search(estate_.workspaces, input.workspace, {}, &DefinedWorkspace::name)) {
          estate_.notices.push_back(fmt::format("{}: this checkout has no workspace \"{}\"", place, input.workspace));
        }
        if (!workspace.is_unit && !sources_.at(workspace.root).variables.contains(input.variable)) {
          estate_.notices.push_back(
              fmt::format("{}: {} has no variable \"{}\"", place, workspace.root, input.variable));
        }
      }
    }
  }

  Estate estate_;
  FileTree tree_;
  EstateFile file_;
  std::vector<PathPattern> ignored_;
  std::map<std::string, SourceDirectory> sources_;
  std::vector<Unit> units_;
  std::map<std::string, const Unit*> unit_at_;
  std::map<std::string, std::vector<DeclaredRun>> runs_;  // by root
  DirectoryRoles roles_;
  std::vector<std::string> unused_files_;
};

}  // namespace

Estate read_estate(const std::string& checkout) {
  std::error_code error;
  const std::filesystem::path top = std::filesystem::canonical(checkout, error);
  if (error) throw Error(ErrorCode::input, fmt::format("{}: cannot be read: {}", checkout, error.message()));
  if (!std::filesystem::is_directory(top, error))
    throw Error(ErrorCode::input, checkout + " is no directory. Give the top of the checkout");
  return EstateReader(whole_disk(), top).run(EstateReader::WithRepository::yes);
}

Estate read_estate(const FileSystem& disk, const std::filesystem::path& top) {
  return EstateReader(disk, top).run(EstateReader::WithRepository::no);
}

}  // namespace tfreach::ingest
