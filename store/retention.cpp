#include "store/retention.hpp"

#include <SQLiteCpp/Transaction.h>
#include <fmt/core.h>

#include <algorithm>

#include "store/captures.hpp"
#include "store/connection.hpp"
#include "store/execute.hpp"
#include "store/facts.hpp"
#include "store/ids.hpp"
#include "store/paths.hpp"
#include "store/shared_texts.hpp"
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
  delete_unused_addresses(database, workspace);
  return rows;
}

Timestamp only_capture(const Captures& captures, const std::string& workspace, const Period& period) {
  constexpr std::ptrdiff_t kMostListed = 10;
  auto first = captures.lower_bound(period.from);
  auto end = captures.upper_bound(period.to);
  const auto count = std::distance(first, end);
  if (count == 1) return first->first;
  if (count == 0) std::tie(first, end) = std::pair(captures.begin(), captures.end());
  std::string times;
  for (std::ptrdiff_t listed = 0; end != first && listed < kMostListed; ++listed) {
    times += "\n  " + format_time((--end)->first);
  }
  throw Error(ErrorCode::not_found,
              fmt::format("{} has {} of that time, so nothing was removed. Give one exactly. The latest are:{}",
                          workspace, count == 0 ? "no capture" : "several captures", times));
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

// Calls `remove(database, id, name)` for each chosen workspace, and lists those for which it says that captures went.
template <typename Remove>
Removal remove_from_each(const std::string& path, const std::vector<std::string>& workspaces, bool dry_run,
                         Remove remove) {
  Connection connection(path, Access::change);
  SQLite::Database& database = connection.database();
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  Removal removal;
  for (const auto& [id, name] : choose(database, workspaces)) {
    Removal::Workspace removed = remove(database, id, name);
    if (removed.captures > 0) removal.workspaces.push_back(std::move(removed));
  }
  if (dry_run) return removal;
  FactWriter(database).rewrite();
  delete_unused_texts(database);
  rewrite_paths(database);
  remember_unlinked_readers(database);
  transaction.commit();
  // Also when nothing went now, to finish a run that was cut short.
  removal.erased = erase_traces(database);
  return removal;
}

}  // namespace

Removal prune(const std::string& path, const std::vector<std::string>& workspaces, const Keep& keep, bool dry_run) {
  const auto remove = [&](SQLite::Database& database, std::int64_t id, const std::string& name) {
    const Timestamp start = first_kept(database, id, keep);
    const int captures = execute(database, "DELETE FROM capture WHERE workspace = ? AND captured_at < ?", id, start);
    return Removal::Workspace{name, captures, captures > 0 ? delete_history_before(database, id, start) : 0};
  };
  return remove_from_each(path, workspaces, dry_run, remove);
}

Removal forget(const std::string& path, const std::vector<std::string>& workspaces) {
  const auto remove = [](SQLite::Database& database, std::int64_t id, const std::string& name) {
    Removal::Workspace removed{name, std::ssize(captures_of(database, id)), count_history(database, id)};
    delete_workspace(database, id);
    removed.rows += execute(database, "DELETE FROM stated_link WHERE workspace = ?", name);
    return removed;
  };
  return workspaces.empty() ? Removal() : remove_from_each(path, workspaces, /*dry_run=*/false, remove);
}

Removal forget_capture(const std::string& path, const std::vector<std::string>& workspaces,
                       const std::optional<Period>& period) {
  const auto remove = [&](SQLite::Database& database, std::int64_t id, const std::string& name) {
    Captures captures = captures_of(database, id);
    captures.erase(period ? only_capture(captures, name, *period) : captures.rbegin()->first);
    const std::int64_t rows = count_history(database, id);
    if (captures.empty()) {
      delete_workspace(database, id);
    } else {
      rewrite_history(database, id, captures);
    }
    Removal::Workspace removed{name, 1, rows - count_history(database, id)};
    // A link that was stated since then began with that capture.
    restate_keys(database, name);
    return removed;
  };
  return workspaces.empty() ? Removal() : remove_from_each(path, workspaces, /*dry_run=*/false, remove);
}

}  // namespace tfreach::store
