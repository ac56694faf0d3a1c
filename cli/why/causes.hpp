#pragma once

#include <string>
#include <vector>

#include "query/why/why.hpp"

namespace tfreach::cli {

// The cause of one of the `changes`, as a clause: `subnet_id forces replacement, and comes from aws_subnet.a.id`.
std::string describe_cause(const query::ExplainedChange& change, const std::vector<query::ExplainedChange>& changes);

}  // namespace tfreach::cli
