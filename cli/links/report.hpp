#pragma once

#include <optional>
#include <string>

#include "cli/coverage.hpp"
#include "query/links/links.hpp"

namespace tfreach::cli {

// `WORKSPACE:READER`, or for mere order the workspace.
std::string consumer_of(const query::Stated& link);

// `, by a guessed link (partial backend)`; empty without a guess.
std::string note_on_guess(std::optional<LinkEvidence> guess);

std::string render_links(const query::Links& links, GapCount gaps);

}  // namespace tfreach::cli
