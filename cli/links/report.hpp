#pragma once

#include <string>

#include "query/links/links.hpp"

namespace tfreach::cli {

std::string render_links(const query::Links& links);

}  // namespace tfreach::cli
