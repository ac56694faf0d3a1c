#include "query/coverage.hpp"

#include <algorithm>

#include "query/coverage.sql.hpp"
#include "query/json.hpp"
#include "schema/inputs.hpp"

namespace tfreach::query {
namespace {

std::vector<std::string_view> gaps_of(const Inputs& inputs) {
  std::vector<std::string_view> gaps;
  if (!inputs.show_instances()) gaps.emplace_back("No plan or state, so instances and ids are unknown.");
  if (!inputs.plan && inputs.state) gaps.emplace_back("No plan, so pending changes are unknown.");
  if (inputs.source) return gaps;
  if (inputs.dot) {
    gaps.emplace_back("No source, so lifecycle rules and the reasons for some dependencies are unknown.");
  } else {
    gaps.emplace_back(
        "No source or graph, so the answer may be incomplete: dependencies through locals, dynamic blocks and "
        "lifecycle rules can be missing.");
  }
  return gaps;
}

}  // namespace

Duration age_of(const Session& session, std::string_view captured_at) {
  const Timestamp now = std::min(session.at().value_or(current_time()), current_time());
  return std::max<Duration>(now - parse_timestamp(captured_at).value_or(now), 0);
}

Coverage coverage_of(Session& session, const std::vector<std::string>& workspaces) {
  Coverage coverage{.gaps = {.columns = {"workspace", "message"}}};
  coverage.workspaces =
      session.look_up(embedded::coverage_sql, {{"workspaces", workspaces.empty() ? Cell() : json_array(workspaces)}});
  coverage.warnings = session.look_up(
      "SELECT workspace, code, message FROM json_each(:names) CROSS JOIN warnings ON workspace = value"
      " ORDER BY 1, 2, 3",
      {{"names", json_array(coverage.workspaces.texts("workspace"))}});
  // The view costs a look-up for each workspace, and differs from the table only as of an earlier time.
  const std::string counted = session.at() ? "workspaces" : "workspace";
  coverage.workspaces_in_store = session.look_up("SELECT count(*) AS count FROM " + counted)[0]["count"].integer();
  for (const Row row : coverage.workspaces) {
    coverage.age = std::max(coverage.age, age_of(session, row["captured_at"].text()));
    for (const std::string_view gap : gaps_of(Inputs::from_json(row["inputs"].text())))
      coverage.gaps.rows.push_back({row["workspace"], gap});
  }
  return coverage;
}

}  // namespace tfreach::query
