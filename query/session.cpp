#include "query/session.hpp"

#include <SQLiteCpp/Statement.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>

#include "query/statement.hpp"
#include "schema/parallel.hpp"
#include "store/connection.hpp"
#include "store/views.hpp"

namespace tfreach::query {
namespace {

// Opening a session and preparing its statements takes as long as `lint` needs for some 10 workspaces.
constexpr std::size_t kLeastWorkForAThread = 32;
// Each has a page cache, a stack and a heap of its own, which count against a limit on the process's memory.
constexpr std::size_t kMostThreads = 4;

// Equal in two sessions unless a workspace was committed, renamed or forgotten between their starts.
std::vector<std::string> stored_versions(Session& session) {
  return session.look_up("SELECT printf('%d %Q %Q', id, name, digest) AS version FROM workspace").texts("version");
}

void check_captured(Session& session, Timestamp time) {
  const Table earliest = session.look_up(
      "SELECT min((SELECT min(captured_at) FROM capture WHERE workspace = workspace.id)) AS time FROM workspace");
  const Cell& first = earliest[0]["time"];
  if (first.is_null())
    throw Error(ErrorCode::not_found, "the store holds no workspace yet. Run `tfreach ingest PATH`.");
  if (time >= first.integer()) return;
  throw Error(ErrorCode::not_found, fmt::format("the store holds nothing as early as {}. Its first capture is of {}.",
                                                format_time(time), format_time(first.integer())));
}

// Takes `:json` or `:bool` off a column's name.
Cell::Kind take_kind(std::string& name) {
  const Cell::Kind kind = name.ends_with(":json")   ? Cell::Kind::json
                          : name.ends_with(":bool") ? Cell::Kind::boolean
                                                    : Cell::Kind::text;
  if (kind != Cell::Kind::text) name.resize(name.rfind(':'));
  return kind;
}

Cell as_kind(Cell cell, Cell::Kind kind) {
  if (cell.is_null() || kind == Cell::Kind::text) return cell;
  return kind == Cell::Kind::json ? Cell::json(cell.text()) : Cell(cell.integer() != 0);
}

}  // namespace

struct Session::State {
  State(const std::string& path, std::optional<Timestamp> time) : connection(path, store::Access::read), at(time) {}

  // `lint` asks about each workspace in turn, and would take 2.3 ms to prepare what takes 0.6 ms to run.
  SQLite::Statement& prepared(std::string_view sql) {
    auto known = statements.find(sql);
    if (known == statements.end())
      known = statements.try_emplace(std::string(sql), connection.database(), std::string(sql)).first;
    known->second.tryReset();
    known->second.clearBindings();
    return known->second;
  }

  store::Connection connection;
  std::map<std::string, SQLite::Statement, std::less<>> statements;
  std::optional<Timestamp> at;
  std::string views;
  std::vector<std::pair<std::string, Parameters>> asked;
  std::vector<std::string> gone_subjects;
};

Session::Session(const std::string& path, std::optional<Timestamp> at) : state_(std::make_unique<State>(path, at)) {
  database().exec("BEGIN");
  state_->views = store::overlay_views(database(), at);
  if (at) check_captured(*this, *at);
}

Session::~Session() = default;

Table Session::ask(std::string_view sql, const Parameters& parameters) {
  state_->asked.emplace_back(sql, parameters);
  return look_up(sql, parameters);
}

Table Session::look_up(std::string_view sql, const Parameters& parameters) {
  SQLite::Statement& statement = state_->prepared(sql);
  bind_parameters(statement, parameters);
  Table table;
  std::vector<Cell::Kind> kinds;
  const int width = statement.getColumnCount();
  kinds.reserve(width);
  for (int i = 0; i < width; ++i) kinds.push_back(take_kind(table.columns.emplace_back(statement.getColumnName(i))));
  while (statement.executeStep()) {
    std::vector<Cell>& row = table.rows.emplace_back();
    row.reserve(width);
    for (int i = 0; i < width; ++i) row.push_back(as_kind(cell_of(statement.getColumn(i)), kinds[i]));
  }
  return table;
}

void Session::for_each_in_parallel(std::size_t count, const std::function<void(Session&, std::size_t)>& work) {
  std::deque<Session> others;
  while (others.size() + 1 < std::min({available_processors(), kMostThreads, count / kLeastWorkForAThread}))
    others.emplace_back(state_->connection.path(), at());
  if (!others.empty() && stored_versions(others.back()) != stored_versions(*this)) others.clear();

  const std::size_t shares = others.size() + 1;
  run_in_parallel(shares, shares, [&](std::size_t share) {
    Session& session = share == 0 ? *this : others[share - 1];
    for (std::size_t i = count * share / shares; i < count * (share + 1) / shares; ++i) work(session, i);
  });
  for (Session& other : others) std::ranges::move(other.state_->asked, std::back_inserter(state_->asked));
}

std::string Session::script() const {
  std::string script = state_->views;
  for (const auto& [sql, parameters] : state_->asked) {
    script.append(script.empty() ? "" : "\n").append(inline_parameters(sql, parameters));
  }
  return script;
}

void Session::check_undisturbed() const { state_->connection.check_undisturbed(); }

std::vector<std::string>& Session::gone_subjects() { return state_->gone_subjects; }

std::optional<Timestamp> Session::at() const { return state_->at; }

SQLite::Database& Session::database() { return state_->connection.database(); }

}  // namespace tfreach::query
