#include "query/conditions/conditions.hpp"

#include <unordered_map>

#include "query/conditions/blocked.sql.hpp"
#include "query/conditions/declared_conditions.sql.hpp"
#include "query/json.hpp"

namespace tfreach::query {

Conditions find_conditions(Session& session, const std::optional<Subject>& subject,
                           const std::vector<std::string>& statuses) {
  const Table rows =
      session.ask(embedded::declared_conditions_sql,
                  {{"nodes", subject ? json_array(subject->nodes) : Cell()}, {"statuses", json_array(statuses)}});
  std::vector<std::int64_t> blockers;
  for (const Row row : rows) {
    if (row["fails_run"].integer() != 0) blockers.push_back(row["id"].integer());
  }
  const Table waiting = session.ask(embedded::blocked_sql, {{"nodes", json_array(blockers)}});
  std::unordered_map<std::int64_t, std::vector<Row>> by_origin;
  for (const Row row : waiting) by_origin[row["origin"].integer()].push_back(row);

  Conditions conditions{rows.select({rows.columns.begin(), rows.columns.end() - 1})};
  for (const Row row : rows) {
    Blocked& blocked = conditions.blocked.emplace_back();
    const std::int64_t id = row["id"].integer();
    for (const Row waiter : by_origin[id]) {
      // A postcondition is checked once its own block is done. One of unknown kind may be a postcondition.
      if (waiter["id"].integer() == id && row["kind"].text() != "precondition") continue;
      (waiter["is_output"].integer() != 0 ? blocked.outputs : blocked.resources).push_back(waiter["address"].text());
    }
  }
  return conditions;
}

}  // namespace tfreach::query
