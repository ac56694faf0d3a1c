#pragma once

#include <string>
#include <vector>

#include "cli/answer.hpp"
#include "query/graph/labels.hpp"

namespace tfreach::cli {

// An edge's labels on one printable line: `subnet_id ← aws_subnet.a.id; depends_on aws_subnet.a`.
std::string describe(const query::HopLabels& labels);

// The same, with file and line after each.
std::string describe_with_places(const query::HopLabels& labels);

// The limit that follows from remote-state readers that lead to no workspace; none if there are none.
std::vector<std::string> limits_of_readers(const std::vector<std::string>& readers);

// Adds the coverage of an answer from the declared graph, with the question's own limits. Returns whether an edge may
// be missing inside one of the workspaces.
bool add_graph_coverage(Answer& answer, query::Session& session, const std::vector<std::string>& workspaces,
                        std::vector<std::string> limits = {});

}  // namespace tfreach::cli
