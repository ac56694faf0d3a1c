#include "query/status.hpp"

#include "query/status.sql.hpp"
#include "query/subject.hpp"

namespace tfreach::query {

std::vector<WorkspaceStatus> status(Session& session, const StatusRequest& request) {
  for (const std::string& name : request.workspaces) resolve_workspace(session, name);
  auto workspaces =
      rows_as<WorkspaceStatus>(session.ask(embedded::status_sql, {{"workspaces", json_array(request.workspaces)}}));
  const std::vector<WorkspaceWarning> warnings = coverage_of(session, request.workspaces).warnings;
  auto warning = warnings.begin();  // both are in the order of the names
  for (WorkspaceStatus& one : workspaces) {
    one.age = one.age_in(session);
    for (; warning != warnings.end() && warning->workspace == one.workspace; ++warning)
      one.warnings.push_back(*warning);
  }
  return workspaces;
}

}  // namespace tfreach::query
