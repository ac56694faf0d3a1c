#pragma once

#include <string>

#include "query/history/timeline.hpp"

namespace tfreach::cli {

// `replaced  aws_vpc.main  vpc-1 → vpc-2`, with the change padded to `width`.
std::string describe(const query::Event& event, std::size_t width);

}  // namespace tfreach::cli
