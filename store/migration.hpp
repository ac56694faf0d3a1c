#pragma once

namespace SQLite {
class Database;
}

namespace tfreach::store {

constexpr int kApplicationId = 0x74667263;  // "tfrc"

// The number of the last migration.
int schema_version();

// Applies each migration after `version`, in a transaction with its version number. The last also makes all views
// anew, so a release that only changes a view adds an empty migration.
void migrate(SQLite::Database& database, int version);

}  // namespace tfreach::store
