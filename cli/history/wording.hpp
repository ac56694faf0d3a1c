#pragma once

#include <string>
#include <vector>

#include "query/history/event.hpp"

namespace tfreach::cli {

// `replaced  aws_vpc.main  vpc-1 → vpc-2`, with the change padded to `width`.
std::string describe(const query::Event& event, std::size_t width);

query::Table events_table(const std::vector<query::Event>& events);

}  // namespace tfreach::cli
