#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ingest/read/discovery/discovery.hpp"

namespace tfreach::store {
class Writer;
}

namespace tfreach::ingest {

struct UnitGraphResult {
  std::string path;
  std::size_t units = 0;
  std::vector<std::string> absent;  // the units for which the store has no workspace yet
  std::string error;                // empty if the graph could be read
};

// Stores the order of workspaces that Terragrunt's graph gives.
UnitGraphResult store_unit_graph(store::Writer& writer, const UnitGraph& graph, std::size_t max_size);

}  // namespace tfreach::ingest
