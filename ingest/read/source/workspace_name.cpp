#include "ingest/read/source/workspace_name.hpp"

#include <filesystem>

namespace tfreach::ingest {

std::string workspace_in_path(const std::string& state_path) {
  std::error_code ignored;
  const std::filesystem::path folder = std::filesystem::absolute(state_path, ignored).lexically_normal().parent_path();
  std::string name;
  bool is_name = false;
  for (const std::filesystem::path& step : folder) {
    if (is_name) name = step.string();
    is_name = step == "terraform.tfstate.d" || step == "env:";
  }
  return name;
}

std::optional<std::string> selected_workspace(const std::optional<Backend>& backend, const std::string& from_path) {
  if (backend) {
    const auto& settings = backend->settings;
    if (const auto recorded = settings.find(kWorkspaceSetting); recorded != settings.end() && !recorded->second.empty())
      return recorded->second;
    // The `remote` backend has this setting too, but there the value depends on where the run takes place.
    if (const auto named = settings.find("workspaces.name"); named != settings.end() && backend->type == "cloud")
      return named->second;
  }
  return from_path.empty() ? std::nullopt : std::optional(from_path);
}

}  // namespace tfreach::ingest
