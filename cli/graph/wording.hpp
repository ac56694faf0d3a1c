#pragma once

#include <string>
#include <vector>

#include "cli/answer.hpp"
#include "query/graph/labels.hpp"

namespace tfreach::cli {

// An edge's labels on one printable line: `subnet_id = aws_subnet.a.id;
// depends_on aws_subnet.a`.
std::string describe(const query::HopLabels& labels);

// The same, with file and line after each.
std::string describe_with_places(const query::HopLabels& labels);

// Adds the coverage of an answer from the declared graph, and returns whether
// an edge may be missing.
bool add_graph_coverage(Answer& answer, query::Session& session, const std::vector<std::string>& workspaces);

}  // namespace tfreach::cli
