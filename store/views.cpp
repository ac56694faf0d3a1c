#include "store/views.hpp"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Savepoint.h>
#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "schema/conventions.hpp"
#include "schema/format_1.sql.hpp"
#include "schema/views.hpp"
#include "store/execute.hpp"
#include "store/migration.hpp"
#include "store/tables.hpp"

namespace tfreach::store {
namespace {

// SQLite keeps a temporary view's definition without the word TEMP, so running that makes the same view in the file.
constexpr const char* kMoveViewsToFile = R"(
SELECT printf('DROP VIEW temp.%s; DROP VIEW IF EXISTS main.%s; %s', name, name, sql) FROM sqlite_temp_master)";

// The definition of a view that a user has added is only in the file, where it always starts with `CREATE VIEW`.
constexpr const char* kOverlayUsersViews = R"(
SELECT 'CREATE TEMP VIEW' || substr(sql, length('CREATE VIEW') + 1) FROM main.sqlite_master
WHERE type = 'view' AND name NOT IN (SELECT name FROM sqlite_temp_master))";

// Runs the statements that `select` gives, and returns them.
std::string run_selected(SQLite::Database& database, const char* select) {
  std::string script;
  for (SQLite::Statement rows(database, select); rows.executeStep();) {
    script += rows.getColumn(0).getString() + "\n;\n";  // a definition may end in a comment
  }
  database.exec(script);
  return script;
}

// Format 1 has its texts in place.
std::string readable_columns(const HistoryTable& table, int format) {
  if (table.shared.empty() || format == 1) return "*";
  std::string columns;
  for (const std::string_view column : table.columns()) {
    if (table.is_shared(column)) columns += fmt::format("(SELECT text FROM shared_text WHERE id = {}) AS ", column);
    columns += fmt::format("{}, ", column);
  }
  return columns + "valid_to, valid_from";
}

// `time_of` gives the SQL for the time at which a table's rows must be true. Without it, that is now.
using TimeOfRows = std::function<std::string(const HistoryTable&)>;

std::string temporary_views(int format, std::optional<Timestamp> at, TimeOfRows time_of = nullptr) {
  if (at && !time_of) time_of = [&](const HistoryTable&) { return std::to_string(*at); };
  std::string script = fmt::format("CREATE TEMP VIEW _horizon AS SELECT {} AS time;\n",
                                   at.value_or(std::numeric_limits<Timestamp>::max()));
  for (const HistoryTable& table : history_tables()) {
    const std::string is_true =
        time_of ? fmt::format("valid_from <= {0} AND (valid_to = 0 OR valid_to > {0})", time_of(table))
                : "valid_to = 0";
    script += fmt::format("CREATE TEMP VIEW {} AS SELECT {} FROM {} WHERE {};\n", table.view(),
                          readable_columns(table, format), table.name, is_true);
  }
  script += fmt::format("CREATE TEMP VIEW _stateful_type AS SELECT value AS type FROM json_each('[\"{}\"]');\n",
                        fmt::join(names_under(Convention::stateful), "\",\""));
  for (const std::string_view file : embedded::views) script += file;
  return script;
}

}  // namespace

void install_views(SQLite::Database& database) {
  database.exec(temporary_views(latest_format(), std::nullopt));
  run_selected(database, kMoveViewsToFile);
}

std::string overlay_views(SQLite::Database& database, std::optional<Timestamp> at) {
  const int format = format_of(database);
  if (!at && format == latest_format()) return {};
  std::string script = at ? fmt::format("-- The views as of {}.\n", format_time(*at)) : "";
  if (format == 1) script += embedded::format_1_sql;
  script += temporary_views(format, at);
  database.exec(script);
  return at ? script + run_selected(database, kOverlayUsersViews) : script;
}

void with_views_at(SQLite::Database& database, const std::map<std::int64_t, Timestamp>& times,
                   const std::function<void()>& read) {
  const int format = format_of(database);
  const SQLite::Savepoint never_released(database, "views");  // so its end takes back all that follows
  run_selected(database, "SELECT printf('DROP VIEW temp.\"%w\"', name) FROM sqlite_temp_master WHERE type = 'view'");
  database.exec("CREATE TEMP TABLE _moment (of_workspace INTEGER PRIMARY KEY, moment INTEGER)");
  Timestamp latest = 0;
  for (const auto& [workspace, time] : times) {
    execute(database, "INSERT INTO _moment VALUES (?, ?)", workspace, time);
    latest = std::max(latest, time);
  }
  if (format == 1) database.exec(std::string(embedded::format_1_sql));
  database.exec(temporary_views(format, latest, [](const HistoryTable& table) {
    return fmt::format("(SELECT moment FROM _moment WHERE of_workspace = {}.\"{}\" >> 32)", table.name, table.key[0]);
  }));
  read();
}

}  // namespace tfreach::store
