#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "schema/digraph.hpp"

namespace tfreach::ingest {

inline constexpr int kMaxDotDepth = 100;

struct DotEdge {
  Vertex from = 0;
  Vertex to = 0;
  bool red = false;  // as `-draw-cycles` marks a cycle, with edges that may not exist
};

struct DotGraph {
  enum class Dialect {
    resources,   // the default from Terraform 1.7: addresses of resources
    operations,  // older defaults, `-type=`, `-plan=` and all of OpenTofu: steps of a walk
    foreign,     // drawn by something else
  };
  Dialect dialect = Dialect::resources;
  std::vector<std::string> names;  // by vertex: unquoted, and without `[root] `
  std::vector<DotEdge> edges;
};

// Reads the text's first graph, and nothing after it. Throws a WorkspaceError with `file`, line and column.
DotGraph parse_dot(std::string_view text, const std::string& file);

}  // namespace tfreach::ingest
