#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <cstdint>
#include <vector>

#include "schema/time.hpp"
#include "store/row_source.hpp"
#include "store/rows.hpp"
#include "store/shared_texts.hpp"
#include "store/tables.hpp"

namespace tfreach::store {

// Keeps the intervals of one history table. A row is stored once, with the times from and until which it was true, and
// a row whose values change is closed and followed by another. Three nights on which a subnet's id is a, a and b give:
//
//   (id 7, cloud_id a, valid_from night 1, valid_to night 3)    (id 7, cloud_id b, valid_from night 3, valid_to 0)
class Intervals {
 public:
  Intervals(SQLite::Database& database, RowSource& source, SharedTexts& texts, const HistoryTable& table);

  // The workspace's rows that are true now, sorted.
  Rows read(std::int64_t workspace);

  // From `time` on, `next` is true in place of `present`. Both are sorted. Returns whether they differ.
  bool update(const Rows& present, const Rows& next, Timestamp time);

  // Takes back what the workspace's latest capture, at `time`, changed.
  void undo(std::int64_t workspace, Timestamp time);

 private:
  void insert(std::vector<Fields> rows, Timestamp time);

  SQLite::Database& database_;
  RowSource& source_;
  SharedTexts& texts_;
  const HistoryTable& table_;
  SQLite::Statement select_;
  SQLite::Statement insert_;
  SQLite::Statement close_;
};

}  // namespace tfreach::store
