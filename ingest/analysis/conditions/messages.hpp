#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/workspace/workspace.hpp"

// The messages of failed conditions, as a plan or a state gives them: evaluated, and with no word of where from.
namespace tfreach::ingest {

// Positions in a list of conditions.
using Senders = std::vector<std::size_t>;

// How many of one object's messages each set of conditions could have given, by their `error_message`.
std::map<Senders, std::size_t> count_by_senders(const std::vector<std::string>& messages,
                                                const std::vector<ConditionBlock>& conditions);

// An `error_message` without its quotes or heredoc markers. `masked` is its text as it may be stored.
std::string as_prose(const hcl::Expr& message, const std::string& masked);

// Whether an `error_message` holds a literal of its condition, which may be the secret that is tested for.
bool repeats_literal(const hcl::Expr& message, const hcl::Expr& condition);

// The message without what may have been interpolated into it, for when no source shows which part that is.
std::string without_values(std::string_view message, const Workspace& workspace);

}  // namespace tfreach::ingest
