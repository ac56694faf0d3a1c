#pragma once

#include <vector>

#include "ingest/read/discovery/discovery.hpp"
#include "store/writer.hpp"

namespace tfreach::cli {

// The last step of an ingest: stores the order that Terragrunt's graphs give, and brings the links up to date. Reports
// on standard error, and returns whether every graph could be read.
bool finish_links(store::Writer& writer, const std::vector<ingest::UnitGraph>& graphs, std::size_t max_size);

}  // namespace tfreach::cli
