#pragma once

#include <optional>
#include <vector>

#include "schema/snapshot.hpp"

namespace tfreach::store {

// One or more ways from a node to another. A way is explicit if any of its edges is, and implicit if all are.
struct Ways {
  NodeId dependent;
  NodeId dependency;
  bool is_explicit = false;  // some way is
  bool is_implicit = false;
};

// The edge alone. It is explicit with a depends_on label, and implicit with one that is neither that nor mere order.
Ways way_of(const Edge& edge);

// The ways from each resource, through nodes that are none, to the next resources. Data sources and ephemeral resources
// count as resources. A way also ends at a Terragrunt dependency, where it goes on in another workspace.
//
//   aws_subnet.a -> local.vpc -> aws_vpc.main     gives     aws_subnet.a -> aws_vpc.main
//
// Where the two also have an edge, it counts among their ways, and they are left out if it says it all.
//
// A local that gathers 10,000 resources for 10,000 others would give 10^8 of them. So there is no result where they
// outnumber the edges, or take much longer to find, and the view `resource_edges` then walks the graph itself.
std::optional<std::vector<Ways>> indirect_edges(const Snapshot& snapshot);

}  // namespace tfreach::store
