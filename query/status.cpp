#include "query/status.hpp"

#include "query/coverage.hpp"
#include "query/json.hpp"
#include "query/status.sql.hpp"
#include "query/subject.hpp"

namespace tfreach::query {

Table status(Session& session, const std::vector<std::string>& workspaces) {
  for (const std::string& name : workspaces) resolve_workspace(session, name);
  Table table = session.ask(embedded::status_sql, {{"workspaces", json_array(workspaces)}});
  table.columns.emplace_back("age_seconds");
  for (const Row row : table) table.rows[row.index].emplace_back(age_of(session, row["captured_at"].text()) / 1000);
  return table;
}

}  // namespace tfreach::query
