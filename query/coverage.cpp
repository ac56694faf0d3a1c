#include "query/coverage.hpp"

#include <algorithm>

#include "query/coverage.sql.hpp"
#include "query/gaps/inputs.sql.hpp"
#include "query/gaps/warnings.sql.hpp"
#include "query/warned_of_links.sql.hpp"

namespace tfreach::query {
namespace {

// The rows of the view `warnings`, which is only asked where it may add to the stored ones.
std::vector<WorkspaceWarning> warnings_of(Session& session, const std::vector<std::string>& workspaces) {
  if (workspaces.empty()) return {};
  auto all =
      rows_as<WorkspaceWarning>(session.look_up(embedded::warnings_sql, {{"workspaces", json_array(workspaces)}}));
  if (const std::vector<std::string> warned = maybe_warned_of_links(session, workspaces); !warned.empty()) {
    const auto more = rows_as<WorkspaceWarning>(session.look_up(
        "SELECT workspace, code, message FROM json_each(:names) CROSS JOIN warnings ON workspace = value",
        {{"names", json_array(warned)}}));
    all.insert(all.end(), more.begin(), more.end());
  }
  std::ranges::sort(all, {}, [](const WorkspaceWarning& warning) { return warning.columns(); });
  const auto same = [](const WorkspaceWarning& a, const WorkspaceWarning& b) { return a.columns() == b.columns(); };
  all.erase(std::unique(all.begin(), all.end(), same), all.end());
  return all;
}

}  // namespace

std::vector<std::string> maybe_warned_of_links(Session& session, const std::vector<std::string>& workspaces) {
  const Parameters parameters{{"workspaces", json_array(workspaces)}, {"is_past", session.at().has_value()}};
  return session.look_up(embedded::warned_of_links_sql, parameters).texts("workspace");
}

Duration LatestExport::age_in(const Session& session) const {
  const Timestamp now = std::min(session.at().value_or(current_time()), current_time());
  return std::max<Duration>(now - parse_timestamp(captured_at).value_or(now), 0);
}

std::vector<LatestExport> latest_exports(Session& session, const std::vector<std::string>& workspaces) {
  return rows_as<LatestExport>(
      session.look_up(embedded::coverage_sql, {{"workspaces", workspaces.empty() ? Cell() : json_array(workspaces)}}));
}

std::vector<std::string> workspaces_of(const std::vector<LatestExport>& exports) {
  std::vector<std::string> names(exports.size());
  std::ranges::transform(exports, names.begin(), &LatestExport::workspace);
  return names;
}

std::vector<WorkspaceInputs> inputs_of(Session& session, const std::vector<std::string>& workspaces) {
  return rows_as<WorkspaceInputs>(session.look_up(embedded::inputs_sql, {{"workspaces", json_array(workspaces)}}));
}

Gaps missing_inputs(const std::vector<WorkspaceInputs>& workspaces) {
  using enum Gap::Code;
  Gaps gaps;
  for (const auto& [workspace, inputs] : workspaces) {
    if (!inputs.plan) gaps.push_back({inputs.state ? no_plan : no_plan_or_state, workspace});
    if (!inputs.source) gaps.push_back({inputs.dot ? no_source : no_source_or_graph, workspace});
  }
  return gaps;
}

Coverage coverage_of(Session& session, const std::vector<std::string>& workspaces) {
  Coverage coverage{latest_exports(session, workspaces)};
  coverage.warnings = warnings_of(session, workspaces_of(coverage.exports));
  // The view costs a look-up for each workspace, and counts the same as the table unless --at is given.
  const char* count =
      session.at() ? "SELECT count(*) AS count FROM workspaces" : "SELECT count(*) AS count FROM workspace";
  coverage.workspaces_in_store = session.look_up(count)[0]["count"].integer();
  std::vector<WorkspaceInputs> inputs;
  for (const LatestExport& latest : coverage.exports) {
    coverage.age = std::max(coverage.age, latest.age_in(session));
    inputs.push_back({latest.workspace, latest.inputs});
  }
  coverage.missing_inputs = missing_inputs(inputs);
  return coverage;
}

}  // namespace tfreach::query
