#include "ingest/read/discovery/match_definition.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "ingest/workspace/state_location.hpp"

namespace tfreach::ingest {
namespace {

// `NAME.tfvars` or `NAME/terraform.tfvars`: in the root, in a directory there, or beside the var files of its other
// workspaces. Empty unless there is just one.
std::string var_file_named(const std::string& name, const RootModule& root) {
  const std::filesystem::path top = root.directory;
  std::set<std::filesystem::path> folders{""};
  std::error_code error;
  for (std::filesystem::directory_iterator entry(top, error), end; !error && entry != end; entry.increment(error)) {
    if (std::error_code ignored; entry->is_directory(ignored)) folders.insert(entry->path().filename());
  }
  for (const DefinedWorkspace* other : root.workspaces) {
    for (const std::string& file : other->var_files) folders.insert(std::filesystem::path(file).parent_path());
  }
  std::set<std::string> found;
  for (const std::filesystem::path& folder : folders) {
    for (const char* ending : {".tfvars", ".tfvars.json", "/terraform.tfvars"}) {
      if (const auto file = folder / (name + ending); std::filesystem::is_regular_file(top / file, error))
        found.insert(file);
    }
  }
  return found.size() == 1 ? *found.begin() : "";
}

// The var files that every workspace of the root is given, except any that is named after a CLI workspace.
std::vector<std::string> common_var_files(const RootModule& root) {
  std::vector<std::string> files = root.workspaces.front()->var_files;
  for (const DefinedWorkspace* other : root.workspaces) {
    std::erase_if(files, [&](const std::string& file) {
      return std::find(other->var_files.begin(), other->var_files.end(), file) == other->var_files.end() ||
             has_word(file, other->cli_workspace.empty() ? "default" : other->cli_workspace);
    });
  }
  return files;
}

DefinedWorkspace root_alone(const Match& match, const WorkspaceFiles& files) {
  const std::vector<const DefinedWorkspace*>& all = match.root->workspaces;
  const DefinedWorkspace& first = *all.front();
  DefinedWorkspace defined{.name = files.name, .root = first.root, .is_unit = first.is_unit};
  if (std::all_of(all.begin(), all.end(), [&](const DefinedWorkspace* one) { return one->owner == first.owner; }))
    defined.owner = first.owner;
  if (match.ground == Ground::in_root) return defined;
  // With the settings of the `backend` block, it would be linked to the readers of another state.
  if (first.backend) defined.backend = Backend{.type = first.backend->type};
  return defined;
}

}  // namespace

DefinedWorkspace definition_for(const Match& match, const WorkspaceFiles& files) {
  if (match.defined == nullptr) return root_alone(match, files);
  DefinedWorkspace defined = *match.defined;
  if (match.cli_workspace.empty()) {
    // A state that lies where the backend puts that of `default` belongs to that CLI workspace.
    const bool is_at_path =
        match.ground <= Ground::state_path && defined.backend && !is_remote(locate_state(*defined.backend, ""));
    if (is_at_path && defined.cli_workspace.empty() && defined.state == state_in_bucket(*defined.backend, "default"))
      defined.cli_workspace = "default";
    return defined;
  }
  defined.name = files.name;
  defined.cli_workspace = match.cli_workspace;
  defined.state = defined.backend ? state_in_bucket(*defined.backend, match.cli_workspace) : "";
  defined.inputs.clear();
  defined.var_files = common_var_files(*match.root);
  // Where backend files tell the environments apart, the var files that go with them still apply.
  if (!defined.backend_config.empty() && match.defined->cli_workspace.empty())
    defined.var_files = match.defined->var_files;
  const std::string own = var_file_named(match.cli_workspace, *match.root);
  if (!own.empty() && std::find(defined.var_files.begin(), defined.var_files.end(), own) == defined.var_files.end())
    defined.var_files.push_back(own);
  return defined;
}

}  // namespace tfreach::ingest
