#pragma once

#include <string>
#include <vector>

#include "cli/coverage.hpp"
#include "query/find.hpp"

namespace tfreach::cli {

std::string render_found(const query::Found& found, GapCount gaps);
// `notes` says what the answer rests on.
std::string render_found_as_markdown(const query::Found& found, GapCount gaps, const std::vector<std::string>& notes);

// `pasted; its plan will update it; owner: payments`
std::string remarks_on(const query::Holder& holder);

}  // namespace tfreach::cli
