#pragma once

#include <optional>
#include <string>
#include <vector>

#include "query/table.hpp"

namespace tfreach::cli::mcp {

// The position of the column that says what happens to a row's object: its `effect`, `change` or `action`.
std::optional<std::size_t> outcome_column(const std::vector<std::string>& columns);

// Puts first the rows that it would be worst to leave out: a loss of data, then a loss of the object, and so on down to
// an edit of the graph. It goes by the columns that answers share, and rows that are equally bad keep their order.
void sort_worst_first(query::Table& table);

}  // namespace tfreach::cli::mcp
