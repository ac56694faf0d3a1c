#include "store/migration.hpp"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Transaction.h>
#include <fmt/core.h>

#include "schema/migrations.hpp"
#include "schema/views.hpp"

namespace tfreach::store {
namespace {

// Views that users have added to their store stay.
void drop_our_views(SQLite::Database& database) {
  constexpr std::string_view kOpening = "\nCREATE VIEW ";
  for (const std::string_view file : embedded::views) {
    for (std::size_t at = file.find(kOpening); at != std::string_view::npos; at = file.find(kOpening, at)) {
      at += kOpening.size();
      database.exec(fmt::format("DROP VIEW IF EXISTS {}", file.substr(at, file.find_first_of(" (\n", at) - at)));
    }
  }
}

}  // namespace

int schema_version() { return static_cast<int>(std::size(embedded::migrations)); }

void migrate(SQLite::Database& database, int version) {
  while (version < schema_version()) {
    SQLite::Transaction transaction(database);
    drop_our_views(database);
    database.exec(std::string(embedded::migrations[version++]));
    if (version == schema_version()) {
      for (const std::string_view file : embedded::views) database.exec(std::string(file));
    }
    database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId, version));
    transaction.commit();
  }
}

}  // namespace tfreach::store
