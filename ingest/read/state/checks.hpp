#pragma once

#include <vector>

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// From `checks` in plan or state JSON.
std::vector<CheckResult> read_checks(const Json& checks);

// From `check_results` in a raw state.
std::vector<CheckResult> read_raw_checks(const Json& checks);

// From `condition_results`, which only Terraform 1.2 wrote.
std::vector<CheckResult> read_condition_results(const Json& results);

}  // namespace tfreach::ingest
