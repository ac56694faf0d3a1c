#include "store/late_plan.hpp"

#include <SQLiteCpp/VariadicBind.h>

#include <set>

#include "store/ids.hpp"
#include "store/last_plan.sql.hpp"
#include "store/tables.hpp"

namespace tfreach::store {
namespace {

// Not their addresses, which a plan gives as they are after its moves.
using CloudIds = std::multiset<std::string>;

CloudIds managed_ids(const Record& record) {
  const std::size_t nodes = table_position("node_history");
  const std::size_t kind = history_tables()[nodes].position_of("kind");
  std::set<std::int64_t> resources;
  for (std::size_t i = 0; i < record.tables[nodes].size(); ++i) {
    const Fields node = record.tables[nodes].row(i);
    if (node[kind].text() == "resource") resources.insert(node[0].number());
  }
  const std::size_t instances = table_position("instance_history");
  const HistoryTable& table = history_tables()[instances];
  CloudIds ids;
  for (std::size_t i = 0; i < record.tables[instances].size(); ++i) {
    const auto field = [&](std::string_view name) { return record.tables[instances].row(i)[table.position_of(name)]; };
    if (field("in_state").number() != 0 && resources.contains(field("node").number())) {
      ids.emplace(field("cloud_id").text());
    }
  }
  return ids;
}

CloudIds managed_ids(SQLite::Database& database, std::int64_t workspace) {
  SQLite::Statement select(
      database,
      "SELECT cloud_id FROM _instance AS instance CROSS JOIN _node AS node ON node.id = instance.node "
      "WHERE instance.id BETWEEN ? AND ? AND in_state AND kind = 'resource'");
  CloudIds ids;
  for (SQLite::bind(select, first_id(workspace), last_id(workspace)); select.executeStep();) {
    ids.insert(select.getColumn(0).getString());
  }
  return ids;
}

}  // namespace

bool is_late_plan(SQLite::Database& database, const Known& known, Timestamp time) {
  if (time >= known.captured_at || known.captured_at > current_time()) return false;
  SQLite::Statement last_plan(database, std::string(embedded::last_plan_sql));
  SQLite::bind(last_plan, known.id, known.captured_at);
  return last_plan.executeStep() && time >= last_plan.getColumn(0).getInt64();
}

bool plans_stored_objects(SQLite::Database& database, const Known& known, const Record& record) {
  return record.inputs.plan && managed_ids(record) == managed_ids(database, known.id);
}

}  // namespace tfreach::store
