#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "query/table.hpp"

namespace tfreach::cli::mcp {

// Cut between two characters: `abc… (1200 more bytes)`.
std::string shortened_text(std::string_view text, std::size_t most_bytes);

// A row as a JSON object of at most `most_bytes`, which must be 300 or more. Long texts are cut first, then long lists
// and at last the columns, and each cut leaves a mark that starts with `…`. `is_cut` is set if there is one.
std::string shortened_row(const std::vector<std::string>& columns, const std::vector<query::Cell>& row,
                          std::size_t most_bytes, bool& is_cut);

// The same for one value.
std::string shortened_value(const query::Cell& cell, std::size_t most_bytes, bool& is_cut);

}  // namespace tfreach::cli::mcp
