#include "store/retention.hpp"

#include <SQLiteCpp/Transaction.h>
#include <fmt/core.h>

#include <algorithm>

#include "store/connection.hpp"
#include "store/ids.hpp"
#include "store/stated_links.hpp"
#include "store/tables.hpp"

namespace tfreach::store {
namespace {

std::vector<std::pair<std::int64_t, std::string>> choose(SQLite::Database& database,
                                                         const std::vector<std::string>& names) {
  std::vector<std::pair<std::int64_t, std::string>> chosen;
  for (SQLite::Statement all(database, "SELECT id, name FROM workspace ORDER BY name"); all.executeStep();) {
    std::string name = all.getColumn(1).getString();
    if (names.empty() || std::count(names.begin(), names.end(), name) > 0) {
      chosen.emplace_back(all.getColumn(0).getInt64(), std::move(name));
    }
  }
  return chosen;
}

std::string in_workspace(std::string_view column, std::int64_t workspace) {
  return fmt::format("\"{}\" BETWEEN {} AND {}", column, first_id(workspace), last_id(workspace));
}

// The earliest capture that stays; 0 if all do.
Timestamp first_kept(SQLite::Database& database, std::int64_t workspace, const Keep& keep) {
  SQLite::Statement captures(database, "SELECT captured_at FROM capture WHERE workspace = ? ORDER BY captured_at DESC");
  captures.bind(1, workspace);
  for (std::int64_t count = 1; captures.executeStep(); ++count) {
    const Timestamp time = captures.getColumn(0).getInt64();
    if (count >= keep.captures && time <= keep.since.value_or(time)) return time;
  }
  return 0;
}

// What stays starts no earlier than `start`, so that a question about an earlier time finds nothing rather than a part.
std::int64_t delete_history_before(SQLite::Database& database, std::int64_t workspace, Timestamp start) {
  std::int64_t rows = 0;
  for (const HistoryTable& table : history_tables()) {
    const std::string own = in_workspace(table.key[0], workspace);
    rows += database.exec(fmt::format("DELETE FROM {} WHERE {} AND valid_to BETWEEN 1 AND {}", table.name, own, start));
    database.exec(
        fmt::format("UPDATE {0} SET valid_from = {2} WHERE {1} AND valid_from < {2}", table.name, own, start));
  }
  database.exec(fmt::format(R"(
      DELETE FROM address WHERE {0}
        AND NOT EXISTS (SELECT 1 FROM node_history WHERE id = address.id)
        AND NOT EXISTS (SELECT 1 FROM instance_history WHERE id = address.id)
        AND NOT EXISTS (SELECT 1 FROM flow_history WHERE producer = address.id)
        AND NOT EXISTS (SELECT 1 FROM flow_history WHERE consumer = address.id)
        AND id NOT IN (SELECT module FROM node_history WHERE {0} AND module IS NOT NULL))",
                            in_workspace("id", workspace)));
  return rows;
}

// Deleted rows linger in free pages and in the log.
bool erase_traces(SQLite::Database& database) {
  try {
    database.exec("VACUUM");
    return database.execAndGet("PRAGMA wal_checkpoint(TRUNCATE)").getInt() == 0;
  } catch (const SQLite::Exception& failure) {
    throw Error(
        fmt::format("the rows are removed, but their bytes stay in the file, which could not be rewritten ({}). "
                    "Free some space, and `tfreach prune --keep 100y` will rewrite it.",
                    failure.what()));
  }
}

}  // namespace

Removal prune(const std::string& path, const std::vector<std::string>& workspaces, const Keep& keep, bool dry_run) {
  Connection connection(path, Access::change);
  SQLite::Database& database = connection.database();
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  Removal removal;
  for (const auto& [id, name] : choose(database, workspaces)) {
    const Timestamp start = first_kept(database, id, keep);
    const int captures =
        database.exec(fmt::format("DELETE FROM capture WHERE workspace = {} AND captured_at < {}", id, start));
    if (captures > 0) removal.workspaces.push_back({name, captures, delete_history_before(database, id, start)});
  }
  if (dry_run) return removal;
  transaction.commit();
  // Also when nothing went now, to finish a run that was cut short.
  removal.erased = erase_traces(database);
  return removal;
}

Removal forget(const std::string& path, const std::vector<std::string>& workspaces) {
  if (workspaces.empty()) return {};
  Connection connection(path, Access::change);
  SQLite::Database& database = connection.database();
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  Removal removal;
  for (const auto& [id, name] : choose(database, workspaces)) {
    Removal::Workspace removed{name, database.exec(fmt::format("DELETE FROM capture WHERE workspace = {}", id))};
    for (const HistoryTable& table : history_tables()) {
      removed.rows += database.exec(fmt::format("DELETE FROM {} WHERE {}", table.name, in_workspace(table.key[0], id)));
    }
    database.exec(
        fmt::format("DELETE FROM address WHERE {}; DELETE FROM workspace WHERE id = {}", in_workspace("id", id), id));
    SQLite::Statement own_links(database, "DELETE FROM stated_link WHERE workspace = ?");
    own_links.bind(1, name);
    removed.rows += own_links.exec();
    removal.workspaces.push_back(std::move(removed));
  }
  remember_loose_readers(database);
  transaction.commit();
  removal.erased = erase_traces(database);
  return removal;
}

}  // namespace tfreach::store
