#pragma once

#include <memory>
#include <string>
#include <vector>

#include "query/session.hpp"

namespace SQLite {
class Statement;
}

namespace tfreach::query {

// One statement that a user wrote. It can only read, it has REGEXP, and Ctrl-C stops it. The session can do no more
// than that afterwards, and must outlive this.
class UserStatement {
 public:
  // Throws an Error for anything but one reading statement, and for a parameter that is missing or not used.
  UserStatement(Session& session, const std::string& sql, const Parameters& parameters);
  ~UserStatement();

  // A name that repeats gets a number: `address`, `address_2`.
  std::vector<std::string> columns() const;

  // False after the last row.
  bool next(std::vector<Cell>& row);

 private:
  std::unique_ptr<SQLite::Statement> statement_;
};

}  // namespace tfreach::query
