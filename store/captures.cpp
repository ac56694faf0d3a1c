#include "store/captures.hpp"

#include <fmt/core.h>

#include <limits>
#include <set>

#include "store/execute.hpp"
#include "store/ids.hpp"
#include "store/rewritten_rows.sql.hpp"
#include "store/state_identity.hpp"
#include "store/tables.hpp"

namespace tfreach::store {
namespace {

// Fills the temporary tables `kept` and `span`, which rewritten_rows.sql explains.
void list_spans(SQLite::Database& database, const Captures& captures) {
  for (auto capture = captures.begin(); capture != captures.end();) {
    const auto [from, source] = *capture;
    for (; capture != captures.end() && capture->second == source; ++capture) {
      database.exec(fmt::format(
          "INSERT INTO kept VALUES ({0}, (SELECT revision FROM capture WHERE workspace = {1} AND captured_at = {0}))",
          capture->first, source));
    }
    const Timestamp to = capture == captures.end() ? std::numeric_limits<Timestamp>::max() : capture->first;
    database.exec(fmt::format("INSERT INTO span VALUES ({}, {}, {})", source, from, to));
  }
}

// Gives each address of `source` an id in `workspace`, and notes the pair in the temporary table `new_id`.
void adopt_addresses(SQLite::Database& database, std::int64_t workspace, std::int64_t source) {
  database.exec(fmt::format(R"(
      INSERT INTO address (id, text)
      SELECT (SELECT coalesce(max(id), {2}) FROM address WHERE {0}) + row_number() OVER (ORDER BY text), text
      FROM address WHERE {1} AND text NOT IN (SELECT text FROM address WHERE {0});
      INSERT INTO new_id
      SELECT theirs.id, ours.id
      FROM (SELECT * FROM address WHERE {1}) AS theirs
      CROSS JOIN address AS ours INDEXED BY address_by_text ON ours.text = theirs.text AND ours.id BETWEEN {2} AND {3};
      INSERT INTO new_id VALUES ({4}, {2}))",
                            in_workspace("id", workspace), in_workspace("id", source), first_id(workspace),
                            last_id(workspace), first_id(source)));
}

void rewrite_table(SQLite::Database& database, std::int64_t workspace, const HistoryTable& table) {
  std::string columns;
  std::string renumbered;
  for (const std::string_view column : table.columns()) {
    const char* separator = columns.empty() ? "" : ", ";
    columns += fmt::format("{}\"{}\"", separator, column);
    renumbered += separator;
    if (table.holds_id(column)) {
      renumbered += fmt::format("coalesce((SELECT ours FROM new_id WHERE theirs = \"{0}\"), \"{0}\") AS ", column);
    }
    renumbered += fmt::format("\"{}\"", column);
  }
  database.exec(fmt::format(fmt::runtime(embedded::rewritten_rows_sql), fmt::arg("table", table.name),
                            fmt::arg("id", table.key[0]), fmt::arg("columns", columns),
                            fmt::arg("renumbered", renumbered)));
  database.exec(fmt::format(R"(
      DELETE FROM {0} WHERE {1};
      INSERT INTO {0} ({2}, valid_from, valid_to) SELECT * FROM rewritten;
      DROP TABLE rewritten)",
                            table.name, in_workspace(table.key[0], workspace), columns));
}

// The backend and the lineage are again the last that an export gave. The digests may be those of a capture that has
// gone, so the next ingest compares every row.
void remember_latest_export(SQLite::Database& database, std::int64_t workspace) {
  StateIdentity known;
  SQLite::Statement exports(database, "SELECT backend, lineage FROM export_history WHERE id = ? ORDER BY valid_from");
  for (exports.bind(1, first_id(workspace)); exports.executeStep();) {
    known = known.followed_by({exports.getColumn(0).getString(), exports.getColumn(1).getString()});
  }
  execute(database,
          "UPDATE workspace SET backend = nullif(?, ''), lineage = nullif(?, ''), digest = NULL, inputs_digest = NULL "
          "WHERE id = ?",
          known.backend, known.lineage, workspace);
}

}  // namespace

Captures captures_of(SQLite::Database& database, std::int64_t workspace) {
  Captures captures;
  SQLite::Statement times(database, "SELECT captured_at FROM capture WHERE workspace = ?");
  for (times.bind(1, workspace); times.executeStep();) captures[times.getColumn(0).getInt64()] = workspace;
  return captures;
}

void rewrite_history(SQLite::Database& database, std::int64_t workspace, const Captures& captures) {
  database.exec(R"(
      CREATE TEMP TABLE kept (time INTEGER PRIMARY KEY, revision TEXT);
      CREATE TEMP TABLE span (span_source INTEGER, span_from INTEGER, span_to INTEGER);
      CREATE TEMP TABLE new_id (theirs INTEGER PRIMARY KEY, ours INTEGER))");
  list_spans(database, captures);
  std::set<std::int64_t> sources{workspace};
  for (const auto& [time, source] : captures) {
    if (sources.insert(source).second) adopt_addresses(database, workspace, source);
  }
  for (const HistoryTable& table : history_tables()) rewrite_table(database, workspace, table);
  database.exec(fmt::format(R"(
      DELETE FROM capture WHERE workspace = {0};
      INSERT INTO capture (workspace, captured_at, revision) SELECT {0}, time, revision FROM kept;
      DROP TABLE kept; DROP TABLE span; DROP TABLE new_id)",
                            workspace));
  delete_unused_addresses(database, workspace);
  remember_latest_export(database, workspace);
}

void delete_workspace(SQLite::Database& database, std::int64_t workspace) {
  for (const HistoryTable& table : history_tables()) {
    database.exec(fmt::format("DELETE FROM {} WHERE {}", table.name, in_workspace(table.key[0], workspace)));
  }
  database.exec(fmt::format(R"(
      DELETE FROM capture WHERE workspace = {0};
      DELETE FROM address WHERE {1};
      DELETE FROM workspace WHERE id = {0})",
                            workspace, in_workspace("id", workspace)));
}

std::int64_t count_history(SQLite::Database& database, std::int64_t workspace) {
  std::int64_t rows = 0;
  for (const HistoryTable& table : history_tables()) {
    const std::string own = in_workspace(table.key[0], workspace);
    rows += database.execAndGet(fmt::format("SELECT count(*) FROM {} WHERE {}", table.name, own)).getInt64();
  }
  return rows;
}

void delete_unused_addresses(SQLite::Database& database, std::int64_t workspace) {
  database.exec(fmt::format(R"(
      DELETE FROM address WHERE {0}
        AND NOT EXISTS (SELECT 1 FROM node_history WHERE id = address.id)
        AND NOT EXISTS (SELECT 1 FROM instance_history WHERE id = address.id)
        AND NOT EXISTS (SELECT 1 FROM state_reader_history WHERE id = address.id)
        AND NOT EXISTS (SELECT 1 FROM flow_history WHERE producer = address.id)
        AND NOT EXISTS (SELECT 1 FROM flow_history WHERE consumer = address.id)
        AND id NOT IN (SELECT module FROM node_history WHERE {0} AND module IS NOT NULL))",
                            in_workspace("id", workspace)));
}

}  // namespace tfreach::store
