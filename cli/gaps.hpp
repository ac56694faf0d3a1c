#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "query/gaps.hpp"

namespace tfreach::cli {

// Stable, for programs: `no-source`, `partial-plan`.
std::string_view code_of(const query::Gap& gap);

// What it could hide, and the cure. The gaps are of one kind, and the sentence names what all of them do.
std::string sentence_of(const query::Gaps& alike);

// A sentence for each kind, in the order in which they first appear: a fleet mostly shares them.
std::vector<std::string> sentences_of(const query::Gaps& gaps);

}  // namespace tfreach::cli
