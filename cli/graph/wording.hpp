#pragma once

#include <string>

#include "cli/answer.hpp"
#include "query/graph/gaps.hpp"
#include "query/graph/labels.hpp"

namespace tfreach::cli {

// An edge's labels on one printable line: `subnet_id ← aws_subnet.a.id; depends_on aws_subnet.a`.
std::string describe(const query::HopLabels& labels);

// The same, with file and line after each.
std::string describe_with_places(const query::HopLabels& labels);

// The same as a JSON array.
query::Cell to_cell(const query::HopLabels& labels);

// Adds the coverage of an answer from the declared graph, with a sentence for each kind of gap.
void add_graph_coverage(Answer& answer, query::Session& session, const query::GraphGaps& gaps);

}  // namespace tfreach::cli
