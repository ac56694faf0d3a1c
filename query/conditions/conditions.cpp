#include "query/conditions/conditions.hpp"

#include "query/conditions/blocked.sql.hpp"
#include "query/conditions/declared_conditions.sql.hpp"
#include "query/json.hpp"

namespace tfreach::query {

Conditions find_conditions(Session& session, const std::optional<Subject>& subject,
                           const std::vector<std::string>& statuses, std::size_t most_named) {
  const Table rows =
      session.ask(embedded::declared_conditions_sql,
                  {{"nodes", subject ? json_array(subject->nodes) : Cell()}, {"statuses", json_array(statuses)}});
  Conditions conditions{rows.select({rows.columns.begin(), rows.columns.end() - 1})};
  Table waiting;
  std::int64_t asked = 0;
  for (const Row row : rows) {
    Blocked& blocked = conditions.blocked.emplace_back();
    if (row["fails_run"].integer() == 0) continue;
    const std::int64_t id = row["id"].integer();
    if (id != asked) waiting = session.ask(embedded::blocked_sql, {{"node", id}});
    asked = id;
    // A postcondition is checked once its own block is done. One of unknown kind may be a postcondition.
    const bool blocks_itself = row["kind"].text() == "precondition";
    for (const Row waiter : waiting) {
      if ((waiter["id"].integer() == id && !blocks_itself) || ++blocked.count > most_named) continue;
      (waiter["is_output"].integer() != 0 ? blocked.outputs : blocked.resources).push_back(waiter["address"].text());
    }
  }
  return conditions;
}

}  // namespace tfreach::query
