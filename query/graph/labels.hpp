#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "query/columns.hpp"
#include "query/session.hpp"
#include "schema/declared_graph.hpp"

namespace tfreach::query {

// An edge, by the ids of its nodes.
struct Hop {
  std::int64_t dependent = 0;
  std::int64_t dependency = 0;
  TFREACH_COLUMNS(dependent, dependency)
};

// One reason for an edge.
struct HopLabel {
  LabelKind kind = LabelKind::reference;
  std::string argument;
  std::string reference;  // where none is written, the dependency's address
  std::string file;
  std::int64_t line = 0;
  std::optional<Origin> origin;  // none for a link between workspaces
  bool approximate = false;
  TFREACH_COLUMNS(kind, argument, reference, file, line, origin, approximate)
};

using HopLabels = std::vector<HopLabel>;

// The labels of each hop.
std::vector<HopLabels> labels_of(Session& session, const std::vector<Hop>& hops);

}  // namespace tfreach::query
