#include "ingest/read/estate/overrides.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>

namespace tfreach::ingest {
namespace {

// How many of the settings that tell a root's workspaces apart are stated and equal. 0 if the two cannot be one.
int likeness(const DefinedWorkspace& stated, const DefinedWorkspace& found) {
  const auto same = [](const auto& a, const auto& b) { return !a.empty() && a == b ? 1 : 0; };
  const auto differ = [](const auto& a, const auto& b) { return !a.empty() && !b.empty() && a != b; };
  if (same(stated.state, found.state) == 0 &&
      (differ(stated.cli_workspace, found.cli_workspace) || differ(stated.backend_config, found.backend_config))) {
    return 0;
  }
  return same(stated.state, found.state) + same(stated.backend_config, found.backend_config) +
         same(stated.var_files, found.var_files) + same(stated.cli_workspace, found.cli_workspace);
}

// The position of the one found workspace that is most like the block. Nothing in a tie.
std::optional<std::size_t> renamed_by(const DefinedWorkspace& stated, const std::vector<DefinedWorkspace>& workspaces) {
  std::optional<std::size_t> best;
  int most = -1;
  for (std::size_t index = 0; index < workspaces.size(); ++index) {
    const DefinedWorkspace& found = workspaces[index];
    if (stated.root.empty() ? stated.state.empty() || found.state != stated.state : found.root != stated.root) continue;
    const int score = likeness(stated, found);
    if (score == most) best.reset();
    if (score > most) best = index;
    most = std::max(most, score);
  }
  const bool is_other =
      best && most == 0 && !workspaces[*best].backend_config.empty() && !stated.backend_config.empty();
  return is_other ? std::nullopt : best;
}

void check_stated_files(const FileTree& tree, const StatedWorkspace& block, const std::string& root) {
  for (const auto* files : {&block.settings.backend_config, &block.settings.var_files}) {
    for (const std::string& file : *files) {
      const bool is_setting = files == &block.settings.backend_config && file.find('=') != std::string::npos;
      if (is_setting || tree.disk->kind_of(tree.top / root / file) == FileSystem::Kind::file) continue;
      refuse_estate_file(block.line, fmt::format("there is no file {} in {}. Give its path from `root`", file, root));
    }
  }
}

void override_with(const StatedWorkspace& block, DefinedWorkspace& workspace) {
  const DefinedWorkspace& stated = block.settings;
  if (!stated.root.empty() && stated.root != workspace.root)
    workspace = {.root = stated.root, .state = workspace.state};
  workspace.name = stated.name;
  workspace.stated = stated.stated;
  workspace.inputs = stated.inputs;
  if (stated.stated.contains("state")) workspace.state = stated.state;
  if (stated.stated.contains("backend_config")) workspace.backend_config = stated.backend_config;
  if (stated.stated.contains("var_files")) workspace.var_files = stated.var_files;
  if (stated.stated.contains("cli_workspace")) workspace.cli_workspace = stated.cli_workspace;
  workspace.owner = stated.owner;
  workspace.evidence.push_back(fmt::format("{}:{}", kEstateFile, block.line));
}

}  // namespace

void apply_overrides(const FileTree& tree, const std::vector<StatedWorkspace>& blocks,
                     std::vector<DefinedWorkspace>& workspaces) {
  constexpr std::size_t kComparisonsOfStep = 16;
  tree.disk->spend_steps(blocks.size() * (blocks.size() + workspaces.size()) / kComparisonsOfStep);
  std::map<std::string, std::size_t> positions;
  for (std::size_t index = 0; index < workspaces.size(); ++index) positions[workspaces[index].name] = index;
  std::vector<bool> is_taken(workspaces.size());
  for (const StatedWorkspace& block : blocks) {
    if (const auto named = positions.find(block.settings.name); named != positions.end())
      is_taken[named->second] = true;
  }
  const std::vector<DefinedWorkspace> found = workspaces;
  for (const StatedWorkspace& block : blocks) {
    std::size_t position = workspaces.size();
    if (const auto named = positions.find(block.settings.name); named != positions.end()) {
      position = named->second;
    } else if (const auto renamed = renamed_by(block.settings, found); renamed && !is_taken[*renamed]) {
      is_taken[position = *renamed] = true;
    } else if (block.settings.root.empty()) {
      refuse_estate_file(block.line, fmt::format("no workspace \"{}\" was found. Give its `root`, or use a name that "
                                                 "`tfreach discover` prints without this block",
                                                 block.settings.name));
    } else {
      workspaces.emplace_back();
    }
    override_with(block, workspaces[position]);
    check_stated_files(tree, block, workspaces[position].root);
  }
}

}  // namespace tfreach::ingest
