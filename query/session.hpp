#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "query/table.hpp"
#include "schema/time.hpp"

namespace SQLite {
class Database;
}

namespace tfreach::query {

// Names without their colon: {{"depth", 3}} binds `:depth`. Those that the SQL does not use are passed over.
using Parameters = std::vector<std::pair<std::string, Cell>>;

// A read-only view of a store as it was at one moment. All its statements see the same commits.
class Session {
 public:
  // With `at`, every view shows that time instead of the present.
  Session(const std::string& path, std::optional<Timestamp> at);
  ~Session();

  // Runs one statement of a question, and keeps it for --show-sql. A column `AS "labels:json"` is named `labels` and
  // holds nested JSON; `AS "related:bool"` holds true and false.
  Table ask(std::string_view sql, const Parameters& parameters = {});

  // The same for a look-up on the side, which --show-sql leaves out.
  Table look_up(std::string_view sql, const Parameters& parameters = {});

  // Calls `work(session, i)` for each i below `count`. Where there are many, they are shared out among threads, each
  // with a session of its own that sees the same workspaces as this one. What they ask is kept in the order of i.
  void for_each_in_parallel(std::size_t count, const std::function<void(Session&, std::size_t)>& work);

  // What was asked, with parameters in place, as a script for a stock sqlite3 shell.
  std::string script() const;

  // Throws if what was read may not have been one consistent state of the store.
  void check_undisturbed() const;

  // What became of each subject that was named by an identifier that is gone. Every answer passes these sentences on.
  std::vector<std::string>& gone_subjects();

  std::optional<Timestamp> at() const;
  SQLite::Database& database();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tfreach::query
