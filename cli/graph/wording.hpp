#pragma once

#include <string>

#include "query/graph/labels.hpp"

namespace tfreach::cli {

// An edge's labels on one printable line: `subnet_id ← aws_subnet.a.id; depends_on aws_subnet.a`.
std::string describe(const query::HopLabels& labels);

// The same, with file and line after each.
std::string describe_with_places(const query::HopLabels& labels);

// The same as a JSON array.
query::Cell to_cell(const query::HopLabels& labels);

}  // namespace tfreach::cli
