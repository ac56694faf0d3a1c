#include "store/stated_links.hpp"

#include <SQLiteCpp/Transaction.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/core.h>

#include "store/execute.hpp"
#include "store/ids.hpp"

namespace tfreach::store {
namespace {

int remove_rows(SQLite::Database& database, const StatedLink& link) {
  return execute(database,
                 "DELETE FROM stated_link WHERE workspace = ?1 AND reader = ?2 AND ?3 IN (producer, '') "
                 "AND evidence = 'stated'",
                 link.workspace, link.reader, link.producer);
}

void add_row(SQLite::Database& database, const StatedLink& link, const char* evidence) {
  execute(database, "INSERT OR IGNORE INTO stated_link VALUES (?, ?, ?, ?)", link.workspace, link.reader, link.producer,
          evidence);
}

}  // namespace

void restate_wants(SQLite::Database& database, const std::string& name) {
  SQLite::Statement latest(database,
                           "SELECT id, max(captured_at) FROM workspace JOIN capture ON capture.workspace = id "
                           "WHERE name = ? GROUP BY id");
  latest.bind(1, name);
  if (!latest.executeStep()) return;
  const std::int64_t workspace = latest.getColumn(0).getInt64();
  const Timestamp time = latest.getColumn(1).getInt64();
  const std::string stated = " WHERE consumer BETWEEN ?1 AND ?2 AND evidence = 'stated' AND valid_to = 0";
  for (const std::string& sql : {"DELETE FROM want_history" + stated + " AND valid_from = ?3",
                                 "UPDATE want_history SET valid_to = ?3" + stated}) {
    execute(database, sql.c_str(), first_id(workspace), last_id(workspace), time);
  }
  StatedWants(database).add(workspace, time);
  database.exec("DELETE FROM loose_reader_memo");
  remember_loose_readers(database);
}

void rename_in_links(SQLite::Database& database, const std::string& old_name, const std::string& new_name) {
  for (const char* sql : {// A reader has one producer, and what was stated under the new name is the later word.
                          "DELETE FROM stated_link WHERE workspace = ?1 AND reader <> '' "
                          "AND reader IN (SELECT reader FROM stated_link WHERE workspace = ?2)",
                          "UPDATE OR REPLACE stated_link SET workspace = ?2 WHERE workspace = ?1",
                          "UPDATE OR REPLACE stated_link SET producer = ?2 WHERE producer = ?1",
                          "DELETE FROM stated_link WHERE workspace = ?2 AND producer = ?2 AND reader = ''"}) {
    execute(database, sql, old_name, new_name);
  }
  // A stated link joins on the keys `name:WORKSPACE` and `OUTPUT|name:WORKSPACE`.
  for (const char* table : {"offer_history", "want_history"}) {
    const std::string sql = fmt::format(
        "UPDATE OR REPLACE {} SET key = substr(key, 1, length(key) - length(?1)) || ?2 "
        "WHERE key = 'name:' || ?1 OR substr(key, instr(key, '|')) = '|name:' || ?1",
        table);
    execute(database, sql.c_str(), old_name, new_name);
  }
}

void state_link(SQLite::Database& database, const StatedLink& link) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  if (!link.reader.empty()) remove_rows(database, {link.workspace, link.reader, ""});
  add_row(database, link, "stated");
  restate_wants(database, link.workspace);
  transaction.commit();
}

bool remove_stated_link(SQLite::Database& database, const StatedLink& link) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  const bool removed = remove_rows(database, link) > 0;
  restate_wants(database, link.workspace);
  transaction.commit();
  return removed;
}

bool has_workspace(SQLite::Database& database, const std::string& name) {
  SQLite::Statement known(database, "SELECT 1 FROM workspace WHERE name = ?");
  known.bind(1, name);
  return known.executeStep();
}

void set_unit_order(SQLite::Database& database, const std::vector<std::string>& units,
                    const std::vector<StatedLink>& order) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  for (const std::string& unit : units) {
    execute(database, "DELETE FROM stated_link WHERE workspace = ? AND evidence = 'terragrunt'", unit);
  }
  for (const StatedLink& link : order) add_row(database, link, "terragrunt");
  transaction.commit();
}

void remember_loose_readers(SQLite::Database& database) {
  if (database.execAndGet("SELECT count(*) FROM loose_reader_memo").getInt() > 0) return;
  database.exec("INSERT INTO loose_reader_memo SELECT json_group_array(consumer) FROM _loose_reader");
}

StatedWants::StatedWants(SQLite::Database& database)
    : insert_(
          database,
          "INSERT OR IGNORE INTO want_history (consumer, argument, key, kind, evidence, rank, valid_from, valid_to) "
          "SELECT consumer, argument, key, kind, 'stated', 0, ?2, 0 FROM _stated_want WHERE workspace = ?1") {}

void StatedWants::add(std::int64_t workspace, Timestamp time) {
  insert_.tryReset();
  SQLite::bind(insert_, workspace, time);
  insert_.exec();
}

}  // namespace tfreach::store
