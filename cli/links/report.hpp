#pragma once

#include <string>

#include "query/links/links.hpp"

namespace tfreach::cli {

// `WORKSPACE:READER`, or for mere order the workspace.
std::string consumer_of(const query::Stated& link);

std::string render_links(const query::Links& links);

}  // namespace tfreach::cli
