#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/session.hpp"

namespace tfreach::query {

// An edge, by the ids of its nodes.
struct Hop {
  std::int64_t dependent = 0;
  std::int64_t dependency = 0;
};

struct HopLabel {
  std::string kind;  // a LabelKind, or `lookup`
  std::string argument;
  std::string reference;  // where none is written, the dependency's address
  std::string file;
  std::int64_t line = 0;
  std::string origin;  // an Origin, or `link`
  bool approximate = false;
};

using HopLabels = std::vector<HopLabel>;

// The labels of each hop.
std::vector<HopLabels> labels_of(Session& session, const std::vector<Hop>& hops);

Cell to_cell(const HopLabels& labels);

}  // namespace tfreach::query
