#pragma once

#include <SQLiteCpp/Database.h>

#include <cstddef>
#include <string>
#include <vector>

#include "store/rows.hpp"

namespace tfreach::store {

// Shows rows in memory to SQL as a virtual table, so that one statement inserts them all. With a statement for each
// row, SQLite opens the table and its indexes every time.
class RowSource {
 public:
  // It must outlive the statements that read it.
  explicit RowSource(SQLite::Database& database);
  RowSource(const RowSource&) = delete;
  RowSource& operator=(const RowSource&) = delete;

  // `c0, c1 FROM row_source`, for a SELECT.
  static std::string selection(std::size_t width);

  std::vector<Fields> rows;
};

}  // namespace tfreach::store
