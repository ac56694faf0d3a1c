#pragma once

#include <string>
#include <vector>

#include "query/graph/gaps.hpp"
#include "query/graph/labels.hpp"
#include "query/subject.hpp"

namespace tfreach::query {

enum class Relation { independent, same_block, first_depends, second_depends, each_depends };

struct PathStop {
  std::string workspace;
  std::string address;
  HopLabels labels;  // of its edge to the next stop
};

struct Path {
  Relation relation = Relation::independent;
  std::vector<PathStop> stops;  // a shortest chain from the dependent; from the first subject if each depends
  GraphGaps gaps;
};

// Whether either subject depends on the other, and how.
Path find_path(Session& session, const Subject& first, const Subject& second);

}  // namespace tfreach::query
