#include "store/writer.hpp"

#include <SQLiteCpp/Transaction.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/core.h>
#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <deque>

#include "schema/json_writer.hpp"
#include "store/carry.hpp"
#include "store/connection.hpp"
#include "store/guards.hpp"
#include "store/ids.hpp"
#include "store/intervals.hpp"
#include "store/known.sql.hpp"
#include "store/late_plan.hpp"
#include "store/paths.hpp"
#include "store/stated_links.hpp"

namespace tfreach::store {
namespace {

constexpr std::int64_t kMostRowsAtStake = 400'000;

template <typename... Values>
SQLite::Statement& with(SQLite::Statement& statement, const Values&... values) {
  statement.tryReset();
  SQLite::bind(statement, values...);
  return statement;
}

constexpr const char* kUpdateKnown = R"(
UPDATE workspace SET digest = ?2, backend = nullif(?3, ''), lineage = nullif(?4, '') WHERE id = ?1)";

// A place has one name, the latest.
constexpr const char* kUpdatePlace = R"(
UPDATE workspace SET place = iif(id = ?1, ?2, NULL) WHERE (id = ?1 AND place IS NOT ?2) OR (place = ?2 AND id <> ?1))";

constexpr const char* kSelectReceipt = R"(
SELECT inputs_digest, reported_instances, value FROM workspace LEFT JOIN json_each(reported_warnings) WHERE name = ?)";

constexpr const char* kUpdateReceipt = R"(
UPDATE workspace SET inputs_digest = nullif(?2, ''), reported_instances = ?3, reported_warnings = ?4 WHERE id = ?1)";

Timestamp capture_time(std::optional<Timestamp> own, const CommitOptions& options) {
  const Timestamp time = options.at.value_or(own.value_or(current_time()));
  check_time(time);
  return time;
}

}  // namespace

struct Writer::State {
  explicit State(const std::string& path) : connection(path, Access::create) {
    for (const HistoryTable& table : history_tables()) tables.emplace_back(database, source, texts, table);
  }

  void begin();
  void commit_if_due();
  void flush();
  std::optional<Known> recall(const std::string& name);
  std::vector<std::int64_t> lasting_ids(std::int64_t workspace, const std::vector<std::string>& addresses);
  bool write_rows(Record& record, std::int64_t workspace, const std::optional<Known>& known, Timestamp time);
  void note_capture(std::int64_t workspace, const CommitOptions& options, Timestamp time);
  Commit commit(Record& record, const Receipt& receipt, const CommitOptions& options, Timestamp time);

  Connection connection;
  SQLite::Database& database = connection.database();
  RowSource source{database};
  SharedTexts texts{database};
  SQLite::Statement find_known{database, std::string(embedded::known_sql)};
  SQLite::Statement find_name{database, "SELECT name FROM workspace WHERE place = ?"};
  SQLite::Statement find_addresses{database, "SELECT id, text FROM address WHERE id BETWEEN ? AND ?"};
  SQLite::Statement add_workspace{database, "INSERT INTO workspace (name) VALUES (?)"};
  SQLite::Statement add_addresses{database,
                                  "INSERT OR ROLLBACK INTO address (id, text) SELECT " + RowSource::selection(2)};
  SQLite::Statement add_capture{database,
                                "REPLACE INTO capture (workspace, captured_at, revision) VALUES (?, ?, nullif(?, ''))"};
  SQLite::Statement set_known{database, kUpdateKnown};
  SQLite::Statement set_place{database, kUpdatePlace};
  SQLite::Statement find_receipt{database, kSelectReceipt};
  SQLite::Statement set_receipt{database, kUpdateReceipt};
  StatedKeys stated_keys{database};
  FactWriter facts{database};
  PathWriter paths{database};
  std::deque<Intervals> tables;
  std::optional<SQLite::Transaction> transaction;
  std::int64_t rows_committed = 0;
};

void Writer::State::begin() {
  if (!transaction) transaction.emplace(database, SQLite::TransactionBehavior::IMMEDIATE);
}

// A commit writes a page or more of each of some 25 tables and indexes, which costs more than a small workspace's rows.
// So a transaction holds as many rows as all before it, up to a limit: a crash loses half of the work at most.
void Writer::State::commit_if_due() {
  const std::int64_t at_stake = sqlite3_total_changes64(database.getHandle()) - rows_committed;
  if (at_stake >= std::min(rows_committed, kMostRowsAtStake)) flush();
}

void Writer::State::flush() {
  if (transaction) transaction->commit();
  transaction.reset();
  texts.clear();
  rows_committed = sqlite3_total_changes64(database.getHandle());
}

std::optional<Known> Writer::State::recall(const std::string& name) {
  if (!with(find_known, name).executeStep()) return std::nullopt;
  const auto column = [&](int index) { return find_known.getColumn(index); };
  Known known{.id = column(0).getInt64(),
              .name = name,
              .identity = {column(1).getString(), column(2).getString()},
              .digest = column(3).getString(),
              .captured_at = column(4).getInt64(),
              .serial = column(5).isNull() ? std::nullopt : std::optional(column(5).getInt64()),
              .inputs = Inputs::from_json(column(6).getString()),
              .has_instances = column(7).getInt() != 0};
  find_known.reset();
  return known;
}

// By the record's own numbers, of which 0 is the workspace.
std::vector<std::int64_t> Writer::State::lasting_ids(std::int64_t workspace,
                                                     const std::vector<std::string>& addresses) {
  std::vector<std::int64_t> ids(addresses.size() + 1);
  std::int64_t highest = ids[0] = first_id(workspace);
  for (with(find_addresses, first_id(workspace), last_id(workspace)); find_addresses.executeStep();) {
    const std::int64_t id = find_addresses.getColumn(0).getInt64();
    const std::string text = find_addresses.getColumn(1).getString();
    const auto found = std::lower_bound(addresses.begin(), addresses.end(), text);
    if (found != addresses.end() && *found == text) ids[found - addresses.begin() + 1] = id;
    highest = std::max(highest, id);
  }
  std::vector<std::array<Field, 2>> added;
  for (std::size_t i = 1; i < ids.size(); ++i) {
    if (ids[i] != 0) continue;
    ids[i] = ++highest;
    added.push_back({ids[i], addresses[i - 1]});
  }
  source.rows.assign(added.begin(), added.end());
  add_addresses.tryReset();
  add_addresses.exec();
  return ids;
}

// Returns whether any row changed.
bool Writer::State::write_rows(Record& record, std::int64_t workspace, const std::optional<Known>& known,
                               Timestamp time) {
  const std::vector<std::int64_t> ids = lasting_ids(workspace, record.addresses);
  for (Rows& rows : record.tables) rows.renumber(ids);
  if (known && record.omits_state) {
    std::vector<Rows> present;
    present.reserve(tables.size());
    for (Intervals& table : tables) present.push_back(table.read(workspace));
    carry_omitted_instances(present, record.tables, workspace);
  }

  const bool replaces_capture = known && known->captured_at == time;
  bool changed = false;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    if (replaces_capture) {
      if (tables[i].read(workspace) == record.tables[i]) continue;
      tables[i].undo(workspace, time);
      changed = true;
    }
    const Rows present = known ? tables[i].read(workspace) : history_tables()[i].no_rows();
    changed |= tables[i].update(present, record.tables[i], time);
  }
  return changed;
}

void Writer::State::note_capture(std::int64_t workspace, const CommitOptions& options, Timestamp time) {
  if (!options.place.empty()) with(set_place, workspace, options.place).exec();
  with(add_capture, workspace, time, options.revision).exec();
}

Commit Writer::State::commit(Record& record, const Receipt& receipt, const CommitOptions& options, Timestamp time) {
  begin();
  const std::optional<Known> known = recall(record.workspace);
  std::vector<std::string> warnings;
  // A refusal comes before any write, so there is nothing to take back.
  if (known) {
    if (!options.at && is_late_plan(database, *known, time)) {
      if (known->inputs.plan && known->digest == record.digest) {
        time = known->captured_at;
      } else if (!known->inputs.plan && plans_stored_objects(database, *known, record)) {
        warnings.push_back(
            fmt::format("this plan, of {}, is older than the state in the store. It has the same objects, so it is "
                        "dated just after",
                        format_time(time)));
        time = known->captured_at + 1;
      }
    }
    check_succession(*known, record, time, options.force);
    if (auto loss = loss_of_inputs(known->inputs, record.inputs)) warnings.push_back(std::move(*loss));
  } else {
    with(add_workspace, record.workspace).exec();
  }
  const std::int64_t workspace = known ? known->id : database.getLastInsertRowid();

  bool changed = false;
  if (!known || known->digest != record.digest) {
    changed = write_rows(record, workspace, known, time);
    stated_keys.add(workspace, time);
    const StateIdentity identity = known ? known->identity.followed_by(record.identity) : record.identity;
    with(set_known, workspace, record.digest, identity.backend, identity.lineage).exec();
  }
  with(set_receipt, workspace, receipt.inputs_digest, static_cast<std::int64_t>(receipt.instances),
       json_strings(receipt.warnings))
      .exec();
  note_capture(workspace, options, time);
  facts.add(record.types);
  for (const std::string& path : record.paths) paths.add(path);
  commit_if_due();
  return {!known ? Outcome::added : changed ? Outcome::changed : Outcome::unchanged, std::move(warnings)};
}

Writer::Writer(const std::string& path) {
  try {
    state_ = std::make_unique<State>(path);
  } catch (const SQLite::Exception& failure) {
    throw explain(failure, path);
  }
}

Writer::~Writer() = default;

std::optional<std::string> Writer::name_for_place(const std::string& place) {
  if (!with(state_->find_name, place).executeStep()) return std::nullopt;
  std::string name = state_->find_name.getColumn(0).getString();
  state_->find_name.reset();
  return name;
}

Commit Writer::commit(Record record, const Receipt& receipt, const CommitOptions& options) {
  try {
    return state_->commit(record, receipt, options, capture_time(record.captured_at, options));
  } catch (const SQLite::Exception& failure) {
    throw explain(failure, state_->connection.path());
  }
}

Receipt Writer::receipt_of(const std::string& workspace) {
  Receipt receipt;
  for (SQLite::Statement& found = with(state_->find_receipt, workspace); found.executeStep();) {
    receipt.inputs_digest = found.getColumn(0).getString();
    receipt.instances = static_cast<std::size_t>(found.getColumn(1).getInt64());
    if (!found.getColumn(2).isNull()) receipt.warnings.push_back(found.getColumn(2).getString());
  }
  return receipt;
}

Commit Writer::confirm(const std::string& workspace, std::optional<Timestamp> captured_at,
                       const CommitOptions& options) {
  Timestamp time = capture_time(captured_at, options);
  try {
    state_->begin();
    const Known known = state_->recall(workspace).value();
    if (!options.at && is_late_plan(state_->database, known, time)) time = known.captured_at;
    check_order(known, time);
    state_->note_capture(known.id, options, time);
    state_->commit_if_due();
    return {};
  } catch (const SQLite::Exception& failure) {
    throw explain(failure, state_->connection.path());
  }
}

void Writer::flush() {
  try {
    state_->flush();
  } catch (const SQLite::Exception& failure) {
    throw explain(failure, state_->connection.path());
  }
}

const ProviderFacts& Writer::provider_facts() const { return state_->facts.facts(); }

SQLite::Database& Writer::database() { return state_->database; }

}  // namespace tfreach::store
