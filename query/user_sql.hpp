#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "query/session.hpp"

struct sqlite3;

namespace SQLite {
class Statement;
}

namespace tfreach::query {

struct SqlRequest {
  std::string sql;
  Parameters parameters;
};

// One statement that a user wrote. It can only read, and it has REGEXP. It changes nothing outside its session, which
// must outlive it and can only read meanwhile.
class UserStatement {
 public:
  // Throws an Error for anything but one reading statement, and for a parameter that is missing or not used.
  // `should_stop` is asked often while the statement runs. Once it says so, `next` throws an Error.
  UserStatement(Session& session, const std::string& sql, const Parameters& parameters,
                std::function<bool()> should_stop);
  ~UserStatement();

  // A name that repeats gets a number: `address`, `address_2`.
  std::vector<std::string> columns() const;

  // False after the last row.
  bool next(std::vector<Cell>& row);

 private:
  std::function<bool()> should_stop_;
  std::unique_ptr<sqlite3, void (*)(sqlite3*)> restricted_;  // lifts the restrictions, even if the constructor throws
  std::unique_ptr<SQLite::Statement> statement_;
};

}  // namespace tfreach::query
