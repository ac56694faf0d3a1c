#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "ingest/workspace/workspace.hpp"

// The messages of failed conditions, as a plan or a state gives them: evaluated, and with no word of where from.
namespace tfreach::ingest {

// The conditions that could have given a message, as positions in their list.
using Senders = std::vector<std::size_t>;

// How many of one object's messages each set of conditions could have given, by their `error_message`.
std::map<Senders, std::size_t> count_by_senders(const std::vector<std::string>& messages,
                                                const std::vector<ConditionBlock>& conditions);

}  // namespace tfreach::ingest
