#include "store/intervals.hpp"

#include <fmt/core.h>

#include "store/ids.hpp"

namespace tfreach::store {
namespace {

std::string join(const std::vector<std::string_view>& columns, std::string_view pattern, std::string_view separator) {
  std::string joined;
  for (const std::string_view column : columns) {
    joined.append(joined.empty() ? "" : separator).append(fmt::format(fmt::runtime(pattern), column));
  }
  return joined;
}

// Runs a statement whose parameters are a time and then the fields.
void run_row(SQLite::Statement& statement, Timestamp time, Fields fields) {
  statement.tryReset();
  int index = 1;
  statement.bind(index, time);
  for (const Field& field : fields) {
    ++index;
    if (field.kind() == Field::Kind::null) {
      statement.bind(index);
    } else if (field.kind() != Field::Kind::text) {
      statement.bind(index, field.number());
    } else if (field.text().find('\0') == std::string_view::npos) {
      // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): Rows puts a NUL after each text
      statement.bindNoCopy(index, field.text().data());
    } else {
      statement.bind(index, std::string(field.text()));
    }
  }
  statement.exec();
}

Field field_of(const SQLite::Column& column) {
  if (column.isNull()) return {};
  if (column.isInteger()) return column.getInt64();
  const char* text = column.getText();
  return std::string_view(text, column.getBytes());
}

}  // namespace

Intervals::Intervals(SQLite::Database& database, RowSource& source, SharedTexts& texts, const HistoryTable& table)
    : database_(database),
      source_(source),
      texts_(texts),
      table_(table),
      select_(database, fmt::format("SELECT {} FROM {} WHERE \"{}\" BETWEEN ? AND ?",
                                    join(table.columns(), "\"{}\"", ", "), table.view(), table.key[0])),
      // OR ROLLBACK spares SQLite a journal for taking back the statement alone.
      insert_(database,
              fmt::format("INSERT OR ROLLBACK INTO {} (valid_from, valid_to, {}) SELECT ?, 0, {}", table.name,
                          join(table.columns(), "\"{}\"", ", "), RowSource::selection(table.columns().size()))),
      close_(database, fmt::format("UPDATE {} SET valid_to = ? WHERE valid_to = 0 AND {}", table.name,
                                   join(table.key, "\"{}\" = ?", " AND "))) {}

Rows Intervals::read(std::int64_t workspace) {
  Rows rows = table_.no_rows();
  std::vector<Field> row(select_.getColumnCount());
  select_.tryReset();
  select_.bind(1, first_id(workspace));
  select_.bind(2, last_id(workspace));
  while (select_.executeStep()) {
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = field_of(select_.getColumn(static_cast<int>(i)));
    rows.add(row);
  }
  rows.sort();
  return rows;
}

bool Intervals::update(const Rows& present, const Rows& next, Timestamp time) {
  bool differs = false;
  std::vector<Fields> added;
  for (std::size_t was = 0, is = 0; was < present.size() || is < next.size();) {
    const int order = was == present.size() ? 1 : is == next.size() ? -1 : compare(present.key(was), next.key(is));
    if (order != 0 || compare(present.row(was), next.row(is)) != 0) {
      if (order <= 0) run_row(close_, time, present.key(was));
      if (order >= 0) added.push_back(next.row(is));
      differs = true;
    }
    if (order <= 0) ++was;
    if (order >= 0) ++is;
  }
  if (!added.empty()) insert(std::move(added), time);
  return differs;
}

void Intervals::insert(std::vector<Fields> rows, Timestamp time) {
  std::vector<Field> stored;  // copies of the rows, with the id of each shared text in its place
  if (!table_.shared.empty()) {
    const std::vector<std::string_view> columns = table_.columns();
    stored.reserve(rows.size() * columns.size());
    for (Fields& row : rows) row = {stored.insert(stored.end(), row.begin(), row.end()), row.size()};
    for (std::size_t column = 0; column < columns.size(); ++column) {
      if (!table_.is_shared(columns[column])) continue;
      for (std::size_t at = column; at < stored.size(); at += columns.size()) {
        if (stored[at].kind() == Field::Kind::text) stored[at] = texts_.id_of(stored[at].text());
      }
    }
  }
  source_.rows = std::move(rows);
  run_row(insert_, time, {});
}

void Intervals::undo(std::int64_t workspace, Timestamp time) {
  database_.exec(
      fmt::format("DELETE FROM {0} WHERE \"{1}\" BETWEEN {2} AND {3} AND valid_from = {4};"
                  "UPDATE {0} SET valid_to = 0 WHERE \"{1}\" BETWEEN {2} AND {3} AND valid_to = {4}",
                  table_.name, table_.key[0], first_id(workspace), last_id(workspace), time));
}

}  // namespace tfreach::store
