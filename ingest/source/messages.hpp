#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "ingest/draft.hpp"

// The messages of failed conditions, as a plan or a state gives them: evaluated, and with no word of where from.
namespace tfreach::ingest {

// The positions of the conditions whose `error_message` could have given this message.
std::vector<std::size_t> senders_of(std::string_view message, const std::vector<ConditionBlock>& conditions);

// The message without what may have been interpolated into it, for when no source shows which part that is.
std::string without_values(std::string_view message, const Draft& draft);

}  // namespace tfreach::ingest
