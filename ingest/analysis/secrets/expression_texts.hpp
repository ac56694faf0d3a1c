#pragma once

#include <string>
#include <vector>

#include "ingest/analysis/secrets/secrets.hpp"

// The text of expressions as it may be stored: `engine = "postgres"` gives `"***"`, and `name = "orders"` stays.
namespace tfreach::ingest {

// Every argument of every block.
std::vector<Argument> write_arguments(const Workspace& workspace, const Secrets& secrets);

// A condition of this block as it is declared, with no result. `reads` is from `reads_of`.
Condition write_condition(const Workspace& workspace, const Secrets& secrets, SecretReads& reads, NodeId node,
                          const ConditionBlock& block);

}  // namespace tfreach::ingest
