#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "query/table.hpp"

namespace tfreach::query {

std::string to_json(const Cell& cell);

// Nested values for answers. Arrays are also how a set reaches SQL: `SELECT value FROM json_each(:nodes)`.
Cell json_array(const std::vector<Cell>& items);
Cell json_array(const std::vector<std::int64_t>& items);
Cell json_array(const std::vector<std::string>& items);
Cell json_array(const Table& table);  // an object for each row
Cell json_object(const std::vector<std::pair<std::string, Cell>>& members);
Cell json_object(const std::vector<std::string>& names, const std::vector<Cell>& values);

}  // namespace tfreach::query
