#include "ingest/read/estate/naming.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "ingest/language/text/paths.hpp"
#include "ingest/read/document/file_names.hpp"

namespace tfreach::ingest {
namespace {

// As an ingest names a state that it finds at this path. Empty for a `terraform.tfstate` at the top.
std::string name_of_state(const std::string& path) {
  const std::string file = text::base_name(path);
  const std::string_view stem = stem_of(file);
  const std::string name = text::join_paths(text::directory_name(path), is_generic_stem(stem) ? "" : stem);
  return name == "." ? "" : name;
}

std::string bucket_of(const DefinedWorkspace& workspace) {
  std::string bucket;
  for (const char* setting : {"bucket", "storage_account_name", "container_name"}) {
    if (workspace.backend && workspace.backend->settings.contains(setting)) {
      bucket += workspace.backend->settings.at(setting) + '/';
    }
  }
  return bucket;
}

}  // namespace

void name_workspaces(std::vector<DefinedWorkspace>& workspaces, const std::string& checkout_name) {
  std::map<std::string, int> counts;
  std::vector<std::vector<std::string>> choices;
  for (const DefinedWorkspace& workspace : workspaces) {
    std::vector<std::string>& names = choices.emplace_back();
    if (!workspace.state.empty() && !name_of_state(workspace.state).empty()) {
      const std::string bucket = bucket_of(workspace);
      names.push_back(name_of_state(workspace.state));
      if (!bucket.empty()) names.push_back(name_of_state(bucket + workspace.state));
    }
    for (const std::string& name : names) ++counts[name];
  }
  std::set<std::string> taken;
  std::vector<DefinedWorkspace*> others;
  for (std::size_t index = 0; index < workspaces.size(); ++index) {
    std::erase_if(choices[index], [&](const std::string& name) { return counts[name] > 1; });
    if (choices[index].empty()) {
      others.push_back(&workspaces[index]);
    } else {
      taken.insert(workspaces[index].name = choices[index].front());
    }
  }
  for (DefinedWorkspace* workspace : others) {
    const std::string name = (workspace->root == "." ? checkout_name : workspace->root) +
                             (workspace->name.empty() ? "" : "@") + workspace->name;
    workspace->name = name;
    for (int number = 2; !taken.insert(workspace->name).second; ++number)
      workspace->name = fmt::format("{}~{}", name, number);
  }
}

}  // namespace tfreach::ingest
