#include "store/same_state.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "schema/error.hpp"
#include "store/ids.hpp"

namespace tfreach::store {
namespace {

constexpr const char* kSelectWorkspaces = R"(
SELECT workspace.id, name, place, workspace.backend, workspace.lineage,
       (SELECT max(captured_at) FROM capture WHERE workspace = workspace.id), serial, inputs,
       EXISTS (SELECT 1 FROM _warning AS warning WHERE warning.id = export.id AND code = 'no-prior-state'),
       root, repository, backend_config, var_files, cli_workspace
FROM workspace CROSS JOIN _export AS export ON export.id = workspace.id << 32 LEFT JOIN _root ON _root.id = export.id
ORDER BY name)";

// An id may be a mere name, which recurs in every account. The ARN tells those apart.
constexpr const char* kSelectObjects = R"(
SELECT DISTINCT coalesce((SELECT value FROM _attribute AS attribute
                          WHERE attribute.instance = instance.id AND deposed = '' AND path = 'arn'), cloud_id)
FROM _instance AS instance CROSS JOIN _node AS node ON node.id = instance.node
WHERE instance.id BETWEEN ? AND ? AND in_state AND cloud_id IS NOT NULL AND kind = 'resource'
ORDER BY 1)";

}  // namespace

StateComparer::StateComparer(SQLite::Database& database) : database_(database) {
  for (SQLite::Statement all(database, kSelectWorkspaces); all.executeStep();) {
    const auto column = [&](int index) { return all.getColumn(index); };
    workspaces_.push_back({.id = column(0).getInt64(),
                           .name = column(1).getString(),
                           .place = column(2).getString(),
                           .identity = {column(3).getString(), column(4).getString()},
                           .captured_at = column(5).getInt64(),
                           .serial = column(6).isNull() ? std::nullopt : std::optional(column(6).getInt64()),
                           .inputs = Inputs::from_json(column(7).getString()),
                           .omits_state = column(8).getInt() != 0,
                           .root = column(9).getString(),
                           .repository = column(10).getString(),
                           .backend_config = column(11).getString(),
                           .var_files = column(12).getString(),
                           .cli_workspace = column(13).getString()});
  }
  for (const StoredWorkspace& workspace : workspaces_) {
    if (!workspace.identity.backend.empty()) by_backend_.emplace(workspace.identity.backend, &workspace);
    if (!workspace.identity.lineage.empty()) by_lineage_.emplace(workspace.identity.lineage, &workspace);
  }
}

const StoredWorkspace& StateComparer::named(const std::string& name) const {
  const auto found = std::partition_point(workspaces_.begin(), workspaces_.end(),
                                          [&](const StoredWorkspace& workspace) { return workspace.name < name; });
  if (found != workspaces_.end() && found->name == name) return *found;
  throw Error(ErrorCode::not_found, fmt::format("no workspace is called {}. `tfreach status` lists them.", name));
}

std::vector<const StoredWorkspace*> StateComparer::relatives_of(const StoredWorkspace& workspace) const {
  std::vector<const StoredWorkspace*> relatives;
  for (auto [other, end] = by_backend_.equal_range(workspace.identity.backend); other != end; ++other) {
    relatives.push_back(other->second);
  }
  for (auto [other, end] = by_lineage_.equal_range(workspace.identity.lineage); other != end; ++other) {
    if (!other->second->identity.has_backend_of(workspace.identity)) relatives.push_back(other->second);
  }
  std::erase(relatives, &workspace);
  return relatives;
}

const std::vector<std::string>& StateComparer::objects_of(const StoredWorkspace& workspace) {
  const auto [objects, is_new] = objects_.try_emplace(workspace.id);
  if (!is_new) return objects->second;
  SQLite::Statement select(database_, kSelectObjects);
  select.bind(1, first_id(workspace.id));
  select.bind(2, last_id(workspace.id));
  while (select.executeStep()) objects->second.push_back(select.getColumn(0).getString());
  return objects->second;
}

bool StateComparer::share_objects(const StoredWorkspace& a, const StoredWorkspace& b) {
  const std::vector<std::string>& ours = objects_of(a);
  const std::vector<std::string>& theirs = objects_of(b);
  std::vector<std::string_view> shared;
  std::set_intersection(ours.begin(), ours.end(), theirs.begin(), theirs.end(), std::back_inserter(shared));
  return !shared.empty() && 2 * shared.size() >= std::min(ours.size(), theirs.size());
}

bool StateComparer::are_one_state(const StoredWorkspace& a, const StoredWorkspace& b) {
  // A state keeps its lineage when it is migrated to another backend, but so does a copy that seeds another.
  if (a.identity.has_lineage_of(b.identity)) return !a.identity.backend_differs(b.identity) || share_objects(a, b);
  if (!a.identity.has_backend_of(b.identity) || a.identity.lineage_differs(b.identity)) return false;
  if (!a.cli_workspace.empty() && !b.cli_workspace.empty() && a.cli_workspace != b.cli_workspace) return false;
  // Otherwise only their objects tell apart the Terraform workspaces of one backend.
  return objects_of(a).empty() || objects_of(b).empty() || share_objects(a, b);
}

bool StateComparer::can_succeed(const StoredWorkspace& former, const StoredWorkspace& next) {
  if (next.captured_at < former.captured_at || next.omits_state) return false;
  if (former.serial && next.serial && *next.serial < *former.serial) return false;
  return objects_of(former).empty() || !objects_of(next).empty();
}

}  // namespace tfreach::store
