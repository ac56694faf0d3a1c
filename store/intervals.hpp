#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>

#include <cstdint>

#include "schema/time.hpp"
#include "store/row_source.hpp"
#include "store/rows.hpp"
#include "store/tables.hpp"

namespace tfreach::store {

// Keeps the validity intervals of one history table.
class Intervals {
 public:
  Intervals(SQLite::Database& database, RowSource& source, const HistoryTable& table);

  // The workspace's rows that are true now, sorted.
  Rows read(std::int64_t workspace);

  // From `time` on, `next` is true in place of `present`. Both are sorted. Returns whether they differ.
  bool update(const Rows& present, const Rows& next, Timestamp time);

  // Takes back what the workspace's latest capture, at `time`, changed.
  void undo(std::int64_t workspace, Timestamp time);

 private:
  SQLite::Database& database_;
  RowSource& source_;
  const HistoryTable& table_;
  SQLite::Statement select_;
  SQLite::Statement insert_;
  SQLite::Statement close_;
};

}  // namespace tfreach::store
