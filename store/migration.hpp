#pragma once

namespace SQLite {
class Database;
}

namespace tfreach::store {

constexpr int kApplicationId = 0x74667263;  // "tfrc"

// A store's format is the number of the last migration that it has had; 0 for an empty file.
int format_of(SQLite::Database& database);
int latest_format();

// Applies the migrations that the store lacks and makes all views anew, in one transaction. So a release that only
// changes a view adds an empty migration.
void migrate(SQLite::Database& database);

}  // namespace tfreach::store
