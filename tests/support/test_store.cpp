#include "tests/support/test_store.hpp"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <stdexcept>

#include "query/statement.hpp"
#include "schema/migrations.hpp"
#include "store/connection.hpp"
#include "store/ids.hpp"
#include "store/migration.hpp"
#include "store/shared_texts.hpp"
#include "store/tables.hpp"

namespace tfreach::test {
namespace {

void add_defaults(query::Parameters& columns, const query::Parameters& defaults) {
  for (const auto& column : defaults) {
    const auto is_given = [&](const auto& given) { return given.first == column.first; };
    if (std::none_of(columns.begin(), columns.end(), is_given)) columns.push_back(column);
  }
}

template <typename... Values>
std::int64_t number_or_zero(SQLite::Database& database, const std::string& sql, const Values&... values) {
  SQLite::Statement select(database, sql);
  SQLite::bind(select, values...);
  return select.executeStep() ? select.getColumn(0).getInt64() : 0;
}

}  // namespace

Lines lines_of(const query::Table& table) {
  Lines lines;
  for (const std::vector<query::Cell>& row : table.rows) {
    std::string& line = lines.emplace_back();
    for (const query::Cell& cell : row) line.append(&cell == row.data() ? "" : "|").append(cell.text());
  }
  return lines;
}

TestStore::TestStore(int format) {
  if (format == 0) const store::Connection creator(path(), store::Access::create);
  database_ = std::make_unique<SQLite::Database>(path(), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
  execute("PRAGMA synchronous = OFF");
  if (format == 0) return;
  for (const std::string_view migration : std::span(embedded::migrations).first(format))
    execute(std::string(migration));
  execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", store::kApplicationId, format));
}

TestStore::~TestStore() = default;

store::Outcome TestStore::ingest(const Snapshot& snapshot, Timestamp at, bool force) {
  store::Writer writer(path());
  const store::Outcome outcome = writer.commit(store::Record(snapshot), {}, {.at = at, .force = force}).outcome;
  writer.flush();
  return outcome;
}

void TestStore::execute(const std::string& sql) { database_->exec(sql); }

void TestStore::insert(const std::string& table, query::Parameters columns) {
  SQLite::Statement required(*database_,
                             "SELECT name, type FROM pragma_table_info(?) WHERE \"notnull\" AND dflt_value IS NULL");
  for (required.bind(1, table); required.executeStep();) {
    const std::string name = required.getColumn(0).getString();
    const query::Cell number = name == "valid_from" ? kFirstCapture : 0;
    add_defaults(columns, {{name, required.getColumn(1).getString() == "TEXT" ? query::Cell("") : number}});
  }
  for (const store::HistoryTable& history : store::history_tables()) {
    if (history.name != table || store::format_of(*database_) == 1) continue;
    for (auto& [name, cell] : columns) {
      if (history.is_shared(name) && !cell.is_null()) cell = store::SharedTexts(*database_).id_of(cell.text());
    }
  }
  std::vector<std::string> names;
  for (const auto& column : columns) names.push_back(column.first);
  SQLite::Statement statement(*database_, fmt::format("INSERT INTO {} (\"{}\") VALUES (:{})", table,
                                                      fmt::join(names, "\", \""), fmt::join(names, ", :")));
  query::bind_parameters(statement, columns);
  statement.exec();
}

std::int64_t TestStore::id(const std::string& workspace, const std::string& address) {
  std::int64_t number = number_or_zero(*database_, "SELECT id FROM workspace WHERE name = ?", workspace);
  if (number == 0) {
    insert("workspace", {{"name", workspace}});
    number = database_->getLastInsertRowid();
    insert("capture", {{"workspace", number}, {"captured_at", kFirstCapture}});
    insert("export_history", {{"id", store::first_id(number)}, {"inputs", R"(["plan","source"])"}, {"complete", 1}});
  }
  if (address.empty()) return store::first_id(number);
  const std::int64_t known =
      number_or_zero(*database_, "SELECT id FROM address WHERE id >> 32 = ? AND text = ?", number, address);
  if (known != 0) return known;
  const std::int64_t highest = number_or_zero(*database_, "SELECT max(id) FROM address WHERE id >> 32 = ?", number);
  const std::int64_t next = std::max(highest, store::first_id(number)) + 1;
  insert("address", {{"id", next}, {"text", address}});
  return next;
}

bool TestStore::has_row(const std::string& table, std::int64_t id) {
  return number_or_zero(*database_, fmt::format("SELECT 1 FROM {} WHERE id = ? AND valid_to = 0", table), id) != 0;
}

std::int64_t TestStore::node(const std::string& workspace, const std::string& address, query::Parameters columns) {
  const std::int64_t own = id(workspace, address);
  if (has_row("node_history", own)) return own;
  const Address parsed = parse_address(address).value();
  add_defaults(columns, {{"id", own}, {"kind", parsed.kind}, {"origin", Origin::source}});
  if (!parsed.type.empty()) add_defaults(columns, {{"type", parsed.type}});
  if (!parsed.module.empty()) add_defaults(columns, {{"module", id(workspace, to_string(parsed.module))}});
  insert("node_history", columns);
  return own;
}

std::int64_t TestStore::instance(const std::string& workspace, const std::string& address, query::Parameters columns) {
  const std::int64_t own = id(workspace, address);
  if (columns.empty() && has_row("instance_history", own)) return own;
  const std::int64_t block = node(workspace, to_string(without_keys(parse_address(address).value())));
  add_defaults(columns, {{"id", own}, {"node", block}, {"in_state", 1}});
  insert("instance_history", columns);
  return own;
}

query::Table TestStore::table(std::string_view sql, const query::Parameters& parameters,
                              std::optional<Timestamp> at) const {
  return query::Session(path(), at).ask(sql, parameters);
}

Lines TestStore::ask(std::string_view sql, const query::Parameters& parameters, std::optional<Timestamp> at) const {
  return lines_of(table(sql, parameters, at));
}

}  // namespace tfreach::test
