#pragma once

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/VariadicBind.h>

namespace tfreach::store {

// Runs one statement with these values for its parameters, and returns how many rows it changed.
template <typename... Values>
int execute(SQLite::Database& database, const char* sql, const Values&... values) {
  SQLite::Statement statement(database, sql);
  SQLite::bind(statement, values...);
  return statement.exec();
}

}  // namespace tfreach::store
