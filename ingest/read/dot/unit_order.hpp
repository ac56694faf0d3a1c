#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ingest/read/discovery/discovery.hpp"

namespace tfreach::ingest {

// What a store already knows of workspaces.
struct KnownWorkspaces {
  std::function<std::optional<std::string>(const std::string& place)> name_at;
  std::function<bool(const std::string& name)> has;
};

// Terragrunt's graph, with each unit under the name of its workspace, or the name that this will get.
struct UnitOrder {
  std::vector<std::string> units;
  std::vector<std::pair<std::string, std::string>> edges;  // dependent, dependency
};

// Throws a WorkspaceError if the graph cannot be read.
UnitOrder read_unit_order(const UnitGraph& graph, std::size_t max_size, const KnownWorkspaces& known);

}  // namespace tfreach::ingest
