#include "store/migration.hpp"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Transaction.h>
#include <fmt/core.h>

#include "schema/migrations.hpp"
#include "store/paths.hpp"
#include "store/views.hpp"

namespace tfreach::store {

int format_of(SQLite::Database& database) { return database.execAndGet("PRAGMA user_version").getInt(); }

int latest_format() { return static_cast<int>(std::size(embedded::migrations)); }

void migrate(SQLite::Database& database) {
  int format = format_of(database);
  if (format == latest_format()) return;
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  // Otherwise renaming a table would point users' views at the old copy, and fail on a view that is broken.
  database.exec("PRAGMA legacy_alter_table = ON");
  while (format < latest_format()) database.exec(std::string(embedded::migrations[format++]));
  rewrite_paths(database);
  install_views(database);
  database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, format));
  transaction.commit();
}

}  // namespace tfreach::store
