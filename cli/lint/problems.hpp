#pragma once

#include <string>
#include <string_view>

#include "query/lint/finding.hpp"

namespace tfreach::cli {

// What the rule looks for, in one line.
std::string_view summary_of(query::LintRule rule);

// What is wrong and what to do, without the address.
std::string describe_problem(const query::Problem& problem);

}  // namespace tfreach::cli
