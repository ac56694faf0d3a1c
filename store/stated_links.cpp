#include "store/stated_links.hpp"

#include <SQLiteCpp/Transaction.h>
#include <SQLiteCpp/VariadicBind.h>

#include "schema/link.hpp"
#include "store/execute.hpp"
#include "store/ids.hpp"

namespace tfreach::store {
namespace {

constexpr const char* kInsertStatedKeys = R"(
INSERT OR IGNORE INTO consumer_key_history (consumer, argument, key, output, kind, optional, evidence, rank, valid_from, valid_to)
SELECT consumer, argument, key, output, kind, optional, 'stated', 0, ?2, 0 FROM _stated_key WHERE workspace = ?1)";

int remove_rows(SQLite::Database& database, const StatedLink& link) {
  return execute(database,
                 "DELETE FROM stated_link WHERE workspace = ?1 AND reader = ?2 AND ?3 IN (producer, '') "
                 "AND evidence = 'stated'",
                 link.workspace, link.reader, link.producer);
}

void add_row(SQLite::Database& database, const StatedLink& link, StatedBy source) {
  execute(database, "INSERT OR IGNORE INTO stated_link VALUES (?, ?, ?, ?)", link.workspace, link.reader, link.producer,
          std::string(enum_name(source)));
}

}  // namespace

void restate_keys(SQLite::Database& database, const std::string& name) {
  SQLite::Statement latest(database,
                           "SELECT id, max(captured_at) FROM workspace JOIN capture ON capture.workspace = id "
                           "WHERE name = ? GROUP BY id");
  latest.bind(1, name);
  if (!latest.executeStep()) return;
  const std::int64_t workspace = latest.getColumn(0).getInt64();
  const Timestamp time = latest.getColumn(1).getInt64();
  const std::string stated = " WHERE consumer BETWEEN ?1 AND ?2 AND evidence = 'stated' AND valid_to = 0";
  for (const std::string& sql : {"DELETE FROM consumer_key_history" + stated + " AND valid_from = ?3",
                                 "UPDATE consumer_key_history SET valid_to = ?3" + stated}) {
    execute(database, sql.c_str(), first_id(workspace), last_id(workspace), time);
  }
  StatedKeys(database).add(workspace, time);
  database.exec("DELETE FROM unlinked_reader_memo");
  remember_unlinked_readers(database);
}

void rename_in_links(SQLite::Database& database, const std::string& old_name, const std::string& new_name) {
  // A reader has one producer, and what was stated under the new name is the later word.
  const char* const overruled =
      "DELETE FROM stated_link WHERE workspace = ?1 AND reader <> '' "
      "AND reader IN (SELECT reader FROM stated_link WHERE workspace = ?2)";
  for (const char* sql : {overruled, "UPDATE OR REPLACE stated_link SET workspace = ?2 WHERE workspace = ?1",
                          "UPDATE OR REPLACE stated_link SET producer = ?2 WHERE producer = ?1",
                          "DELETE FROM stated_link WHERE workspace = ?2 AND producer = ?2 AND reader = ''",
                          // A stated link joins on the key `name:WORKSPACE`.
                          "UPDATE OR REPLACE producer_key_history SET key = 'name:' || ?2 WHERE key = 'name:' || ?1",
                          "UPDATE OR REPLACE consumer_key_history SET key = 'name:' || ?2 WHERE key = 'name:' || ?1"}) {
    execute(database, sql, old_name, new_name);
  }
}

void state_link(SQLite::Database& database, const StatedLink& link) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  if (!link.reader.empty()) remove_rows(database, {link.workspace, link.reader, ""});
  add_row(database, link, StatedBy::user);
  restate_keys(database, link.workspace);
  transaction.commit();
}

bool remove_stated_link(SQLite::Database& database, const StatedLink& link) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  const bool removed = remove_rows(database, link) > 0;
  restate_keys(database, link.workspace);
  transaction.commit();
  return removed;
}

bool has_workspace(SQLite::Database& database, const std::string& name) {
  SQLite::Statement known(database, "SELECT 1 FROM workspace WHERE name = ?");
  known.bind(1, name);
  return known.executeStep();
}

bool has_unit_order(SQLite::Database& database) {
  return database.execAndGet("SELECT EXISTS (SELECT 1 FROM stated_link WHERE evidence = 'terragrunt')").getInt() != 0;
}

void set_unit_order(SQLite::Database& database, const std::vector<std::string>& units,
                    const std::vector<StatedLink>& order) {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  for (const std::string& unit : units) {
    execute(database, "DELETE FROM stated_link WHERE workspace = ? AND evidence = 'terragrunt'", unit);
  }
  for (const StatedLink& link : order) add_row(database, link, StatedBy::terragrunt);
  transaction.commit();
}

void remember_unlinked_readers(SQLite::Database& database) {
  if (database.execAndGet("SELECT count(*) FROM unlinked_reader_memo").getInt() > 0) return;
  database.exec(
      "INSERT INTO unlinked_reader_memo VALUES ((SELECT json_group_array(consumer) FROM _unlinked_reader), "
      "(SELECT json_group_array(DISTINCT consumer >> 32) FROM _link_warning))");
}

StatedKeys::StatedKeys(SQLite::Database& database) : insert_(database, kInsertStatedKeys) {}

void StatedKeys::add(std::int64_t workspace, Timestamp time) {
  insert_.tryReset();
  SQLite::bind(insert_, workspace, time);
  insert_.exec();
}

}  // namespace tfreach::store
