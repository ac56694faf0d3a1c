#pragma once

#include <string>

#include "schema/id.hpp"

namespace tfreach {

// Where a `module` block gets its module.
struct ModuleSource {
  std::string source;      // as written, without credentials
  std::string version;     // as installed, or the git ref; empty where neither is known
  std::string constraint;  // the block's `version`
};

struct ModuleCall : ModuleSource {
  NodeId node;
};

}  // namespace tfreach
