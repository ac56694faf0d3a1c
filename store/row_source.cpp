#include "store/row_source.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <new>

namespace tfreach::store {
namespace {

constexpr std::size_t kWidestRow = 16;

struct SourceTable : sqlite3_vtab {
  const std::vector<Fields>* rows;
};

struct SourceCursor : sqlite3_vtab_cursor {
  std::size_t at;

  const std::vector<Fields>& rows() const { return *static_cast<SourceTable*>(pVtab)->rows; }
};

SourceCursor& own(sqlite3_vtab_cursor* cursor) { return *static_cast<SourceCursor*>(cursor); }

std::string source_columns(std::size_t width) {
  std::string names = "c0";
  for (std::size_t i = 1; i < width; ++i) names += fmt::format(", c{}", i);
  return names;
}

int connect_source(sqlite3* database, void* rows, int /*count*/, const char* const* /*arguments*/, sqlite3_vtab** table,
                   char** /*error*/) {
  const int code =
      sqlite3_declare_vtab(database, fmt::format("CREATE TABLE x({})", source_columns(kWidestRow)).c_str());
  if (code != SQLITE_OK) return code;
  *table = new (std::nothrow) SourceTable{{}, static_cast<std::vector<Fields>*>(rows)};
  return *table != nullptr ? SQLITE_OK : SQLITE_NOMEM;
}

int read_source_column(sqlite3_vtab_cursor* cursor, sqlite3_context* result, int column) {
  const Field& field = own(cursor).rows()[own(cursor).at][column];
  if (field.kind() == Field::Kind::text) {
    sqlite3_result_text64(result, field.text().data(), field.text().size(), SQLITE_STATIC, SQLITE_UTF8);
  } else if (field.kind() != Field::Kind::null) {
    sqlite3_result_int64(result, field.number());
  }
  return SQLITE_OK;
}

// Without xCreate the table exists by the module's name, on this connection alone.
constexpr sqlite3_module kSourceModule{
    .xConnect = connect_source,
    .xBestIndex = [](sqlite3_vtab*, sqlite3_index_info*) { return SQLITE_OK; },
    .xDisconnect =
        [](sqlite3_vtab* table) {
          delete static_cast<SourceTable*>(table);
          return SQLITE_OK;
        },
    .xOpen =
        [](sqlite3_vtab*, sqlite3_vtab_cursor** cursor) {
          *cursor = new (std::nothrow) SourceCursor{};
          return *cursor != nullptr ? SQLITE_OK : SQLITE_NOMEM;
        },
    .xClose =
        [](sqlite3_vtab_cursor* cursor) {
          delete &own(cursor);
          return SQLITE_OK;
        },
    .xFilter =
        [](sqlite3_vtab_cursor* cursor, int, const char*, int, sqlite3_value**) {
          own(cursor).at = 0;
          return SQLITE_OK;
        },
    .xNext =
        [](sqlite3_vtab_cursor* cursor) {
          ++own(cursor).at;
          return SQLITE_OK;
        },
    .xEof = [](sqlite3_vtab_cursor* cursor) { return own(cursor).at == own(cursor).rows().size() ? 1 : 0; },
    .xColumn = read_source_column,
    .xRowid =
        [](sqlite3_vtab_cursor* cursor, sqlite3_int64* id) {
          *id = static_cast<sqlite3_int64>(own(cursor).at);
          return SQLITE_OK;
        },
};

}  // namespace

RowSource::RowSource(SQLite::Database& database) {
  database.check(sqlite3_create_module(database.getHandle(), "row_source", &kSourceModule, &rows));
}

std::string RowSource::selection(std::size_t width) { return source_columns(width) + " FROM row_source"; }

}  // namespace tfreach::store
