#pragma once

#include <optional>
#include <string>

#include "schema/declared_graph.hpp"

namespace tfreach {

// Where a `module` block gets its module.
struct ModuleSource {
  std::string source;      // as written; in a Snapshot, without credentials
  std::string version;     // as installed or pinned, or the git ref; empty where none is known
  std::string constraint;  // the block's `version`
};

// A `module` block, or the `terraform.source` by which a Terragrunt unit calls its root module.
struct ModuleCall : ModuleSource {
  std::optional<NodeId> node;  // none for a unit's
  Place place;
};

}  // namespace tfreach
