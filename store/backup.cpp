#include "store/backup.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <filesystem>

#include "store/connection.hpp"
#include "store/execute.hpp"
#include "store/partial_file.hpp"

namespace tfreach::store {
namespace {

void check_target(const std::string& path, const std::string& target) {
  std::error_code ignored;
  const std::string store = std::filesystem::weakly_canonical(std::filesystem::absolute(path), ignored);
  const std::string copy = std::filesystem::weakly_canonical(std::filesystem::absolute(target), ignored);
  for (const char* suffix : {"", "-wal", "-shm", "-journal", ".lock"}) {
    if (copy == store + suffix) throw Error(fmt::format("{} is a file of the store itself. Name another.", target));
  }
  // Another store would lose its history, and its log would be taken for the copy's. A sqlite3 shell removes the log
  // but leaves the lock file, so either is a sign of one.
  for (const char* suffix : {"-wal", ".lock"}) {
    if (!std::filesystem::exists(copy + suffix, ignored)) continue;
    throw Error(fmt::format("{} is in use as a store. Name another file, or remove it and its side files.", target));
  }
  try {
    holds_store(target);
  } catch (const Error&) {
    throw Error(
        fmt::format("{} is in the way, and is not an earlier backup. Name another file, or remove it.", target));
  }
}

// SQLite reads zeros for the missing end of a last page, which none of its checks need notice.
bool ends_within_page(Connection& connection) {
  const auto page = static_cast<std::uintmax_t>(connection.database().execAndGet("PRAGMA page_size").getInt());
  return std::filesystem::file_size(connection.path()) % page != 0;
}

bool passes(SQLite::Database& database, const char* check) { return database.execAndGet(check).getString() == "ok"; }

// False if the store is damaged. Copying can drop rows without a word, so the store is checked as well as the copy.
bool copy_intact(Connection& connection, const std::string& file) {
  const bool was_cut_off = ends_within_page(connection);
  if (!passes(connection.database(), "PRAGMA quick_check(1)")) return false;
  execute(connection.database(), "VACUUM INTO ?", file);
  // Once could be a writer in the middle of a page.
  if (was_cut_off && ends_within_page(connection)) return false;
  SQLite::Database copy(file, SQLite::OPEN_READONLY);
  return passes(copy, "PRAGMA integrity_check(1)");
}

}  // namespace

std::int64_t backup(const std::string& path, const std::string& target) {
  if (target.empty() || target == "-") throw Error("the backup needs the name of a file");
  check_target(path, target);
  Connection connection(path, Access::read);
  PartialFile copy(target);
  bool intact = false;
  try {
    intact = copy_intact(connection, copy.path());
  } catch (const SQLite::Exception& failure) {
    if (failure.getErrorCode() != SQLITE_CORRUPT) throw explain(failure, fmt::format("copying {} to {}", path, target));
  }
  connection.check_undisturbed();
  if (!intact) {
    throw Error(fmt::format(
        "{}: the store is damaged, so nothing was written to {}. Restore a backup, or ingest into a new file.", path,
        target));
  }
  copy.publish();
  return static_cast<std::int64_t>(std::filesystem::file_size(target));
}

}  // namespace tfreach::store
