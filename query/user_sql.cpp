#include "query/user_sql.hpp"

#include <SQLiteCpp/Database.h>
#include <fmt/core.h>
#include <re2/re2.h>
#include <sqlite3.h>

#include <algorithm>
#include <set>
#include <utility>

#include "query/statement.hpp"
#include "schema/error.hpp"

namespace tfreach::query {
namespace {

constexpr int kStepsBetweenInterruptChecks = 1000;

bool is_one_of(const char* name, std::initializer_list<const char*> names) {
  return std::any_of(names.begin(), names.end(), [&](const char* one) { return sqlite3_stricmp(name, one) == 0; });
}

bool is_reading_pragma(const char* name, const char* value) {
  return is_one_of(name, {"table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo",
                          "foreign_key_list", "integrity_check", "quick_check"}) ||
         (value == nullptr && is_one_of(name, {"user_version", "application_id", "page_count", "page_size",
                                               "freelist_count", "journal_mode", "compile_options", "function_list"}));
}

// A read-only connection would still allow ATTACH, temporary tables and VACUUM INTO, which writes a file.
int authorize(void* /*context*/, int action, const char* first, const char* second, const char* /*schema*/,
              const char* /*view*/) {
  switch (action) {
    case SQLITE_SELECT:
    case SQLITE_READ:
    case SQLITE_RECURSIVE: return SQLITE_OK;
    case SQLITE_FUNCTION: return is_one_of(second, {"load_extension", "fts3_tokenizer"}) ? SQLITE_DENY : SQLITE_OK;
    case SQLITE_PRAGMA: return is_reading_pragma(first, second) ? SQLITE_OK : SQLITE_DENY;
    // The first use of a table-valued function such as json_each asks for this, and writes nothing. A statement that
    // would is not read-only, which check_statement sees.
    case SQLITE_UPDATE: return is_one_of(first, {"sqlite_master"}) ? SQLITE_OK : SQLITE_DENY;
    default: return SQLITE_DENY;
  }
}

re2::StringPiece text_of(sqlite3_value* value) {
  const auto* text = reinterpret_cast<const char*>(sqlite3_value_text(value));
  return {text, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

// `text REGEXP pattern` calls regexp(pattern, text). SQLite keeps the compiled pattern for as long as it is the same.
void regexp(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  if (sqlite3_value_type(values[0]) == SQLITE_NULL || sqlite3_value_type(values[1]) == SQLITE_NULL) return;
  if (const auto* kept = static_cast<const RE2*>(sqlite3_get_auxdata(context, 0))) {
    return sqlite3_result_int(context, RE2::PartialMatch(text_of(values[1]), *kept));
  }
  auto pattern = std::make_unique<RE2>(text_of(values[0]), RE2::Quiet);
  if (!pattern->ok()) return sqlite3_result_error(context, ("bad REGEXP pattern: " + pattern->error()).c_str(), -1);
  sqlite3_result_int(context, RE2::PartialMatch(text_of(values[1]), *pattern));
  sqlite3_set_auxdata(context, 0, pattern.release(), [](void* kept) { delete static_cast<RE2*>(kept); });
}

Error read_only() {
  return Error(ErrorCode::sql, "`tfreach sql` is read-only: it runs a SELECT, or a PRAGMA that changes nothing.");
}

Error sql_error(int code, std::string_view message) {
  if (code == SQLITE_INTERRUPT) return Error("interrupted");
  if (const std::int64_t limit = sqlite3_hard_heap_limit64(-1); code == SQLITE_NOMEM && limit > 0)  // -1 only asks
    return Error(ErrorCode::limit, fmt::format("the statement needs more than the limit of {} MiB", limit >> 20));
  if (code == SQLITE_NOMEM || code == SQLITE_TOOBIG) return Error(ErrorCode::limit, fmt::format("SQL: {}", message));
  if (code == SQLITE_AUTH || message.starts_with("not authorized") || message.starts_with("cannot modify"))
    return read_only();
  const bool unknown_name = message.starts_with("no such table") || message.starts_with("no such column");
  return Error(ErrorCode::sql, fmt::format("SQL: {}{}", message,
                                           unknown_name ? ". `tfreach schema` lists the views and columns." : ""));
}

using RawStatement = std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)>;

// Takes the next statement off `sql`. Null where only space, comments and semicolons are left.
RawStatement take_statement(sqlite3* database, const char*& sql) {
  sqlite3_stmt* statement = nullptr;
  while (statement == nullptr && *sql != '\0') {
    const int code = sqlite3_prepare_v2(database, sql, -1, &statement, &sql);
    if (code != SQLITE_OK) throw sql_error(code, sqlite3_errmsg(database));
  }
  return {statement, sqlite3_finalize};
}

void check_parameters(sqlite3_stmt* statement, const Parameters& parameters) {
  std::set<std::string> unused;
  for (const auto& parameter : parameters) unused.insert(parameter.first);
  for (int i = 1; i <= sqlite3_bind_parameter_count(statement); ++i) {
    const char* name = sqlite3_bind_parameter_name(statement, i);
    if (name == nullptr || name[0] == '?')
      throw Error(ErrorCode::sql, "parameters must have names: write :name, and pass --param name=VALUE.");
    const auto is_it = [&](const auto& parameter) { return parameter.first == name + 1; };
    if (std::none_of(parameters.begin(), parameters.end(), is_it)) {
      throw Error(ErrorCode::sql, fmt::format("the parameter {} has no value. Pass --param {}=VALUE.", name, name + 1));
    }
    unused.erase(name + 1);
  }
  if (!unused.empty()) throw Error(ErrorCode::sql, fmt::format("the statement has no parameter :{}", *unused.begin()));
}

// SQLite::Statement would drop a second statement silently, so this looks first through the C interface.
void check_statement(sqlite3* database, const std::string& sql, const Parameters& parameters) {
  if (sql.find('\0') != std::string::npos)
    throw Error(ErrorCode::sql, "the SQL holds a NUL byte. It must be UTF-8 text.");
  const char* rest = sql.c_str();
  const RawStatement statement = take_statement(database, rest);
  if (!statement)
    throw Error(ErrorCode::sql, "there is no SQL statement. Give one as an argument or on standard input.");
  if (take_statement(database, rest))
    throw Error(ErrorCode::sql, "there is more than one SQL statement. Give one at a time.");
  const bool is_pragma = sqlite3_strlike("%pragma%", sql.c_str(), 0) == 0 && sqlite3_column_count(statement.get()) > 0;
  if (sqlite3_stmt_readonly(statement.get()) == 0 && !is_pragma) throw read_only();
  check_parameters(statement.get(), parameters);
}

void lift_restrictions(sqlite3* database) {
  sqlite3_set_authorizer(database, nullptr, nullptr);
  sqlite3_progress_handler(database, 0, nullptr, nullptr);
}

}  // namespace

UserStatement::UserStatement(Session& session, const std::string& sql, const Parameters& parameters,
                             std::function<bool()> should_stop)
    : should_stop_(std::move(should_stop)), restricted_(session.database().getHandle(), lift_restrictions) {
  SQLite::Database& database = session.database();
  database.createFunction("regexp", 2, true, nullptr, regexp);
  sqlite3_set_authorizer(database.getHandle(), authorize, nullptr);
  check_statement(database.getHandle(), sql, parameters);
  statement_ = std::make_unique<SQLite::Statement>(database, sql);
  bind_parameters(*statement_, parameters);
  const auto ask = [](void* function) -> int { return (*static_cast<std::function<bool()>*>(function))(); };
  sqlite3_progress_handler(database.getHandle(), kStepsBetweenInterruptChecks, ask, &should_stop_);
}

UserStatement::~UserStatement() = default;

std::vector<std::string> UserStatement::columns() const {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (int i = 0; i < statement_->getColumnCount(); ++i) {
    const std::string written = statement_->getColumnName(i);
    std::string name = written;
    for (int number = 2; !taken.insert(name).second; ++number) name = fmt::format("{}_{}", written, number);
    names.push_back(name);
  }
  return names;
}

bool UserStatement::next(std::vector<Cell>& row) {
  const int code = statement_->tryExecuteStep();
  if (code == SQLITE_DONE) return false;
  if (code != SQLITE_ROW) throw sql_error(code & 0xff, statement_->getErrorMsg());
  row.clear();
  for (int i = 0; i < statement_->getColumnCount(); ++i) row.push_back(cell_of(statement_->getColumn(i)));
  return true;
}

}  // namespace tfreach::query
