#include "query/columns.hpp"

#include <fmt/core.h>

#include "schema/error.hpp"

namespace tfreach::query {

std::vector<std::string> split_column_names(std::string_view names) {
  std::vector<std::string> columns(1);
  for (const char letter : names) {
    if (letter == ',') {
      columns.emplace_back();
    } else if (letter != ' ') {
      columns.back() += letter;
    }
  }
  for (std::string& column : columns) {
    if (column.ends_with('_')) column.pop_back();
  }
  return columns;
}

void refuse_word(const std::string& word) {
  throw Error(ErrorCode::store,
              fmt::format("the store holds the unknown word `{}`, so it is damaged. Restore a backup.", word));
}

}  // namespace tfreach::query
