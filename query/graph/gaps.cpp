#include "query/graph/gaps.hpp"

#include "query/graph/ambiguous_readers.sql.hpp"
#include "query/graph/missing_edges.sql.hpp"
#include "query/graph/pasted_holders.sql.hpp"
#include "query/graph/unlinked_readers.sql.hpp"
#include "query/json.hpp"

namespace tfreach::query {

GraphGaps gaps_inside(Session& session, const std::vector<std::string>& workspaces) {
  const Table missing = session.look_up(embedded::missing_edges_sql, {{"workspaces", json_array(workspaces)}});
  return {.workspaces = workspaces, .missing_edges = missing.texts("workspace")};
}

GraphGaps gaps_with_links(Session& session, const std::vector<std::string>& workspaces) {
  GraphGaps gaps = gaps_inside(session, workspaces);
  for (const UnlinkedReader& row : unlinked_readers(session, workspaces)) gaps.unlinked_readers.push_back(row.reader);
  return gaps;
}

GraphGaps gaps_of_dependents(Session& session, const std::vector<std::string>& workspaces, const Subject& subject) {
  GraphGaps gaps = gaps_inside(session, workspaces);
  const Parameters parameters{{"workspaces", json_array(workspaces)}, {"instances", json_array(subject.instances)}};
  gaps.ambiguous_readers = session.look_up(embedded::ambiguous_readers_sql, parameters).texts("reader");
  gaps.pasted_holders = session.look_up(embedded::pasted_holders_sql, parameters).texts("holder");
  return gaps;
}

std::vector<UnlinkedReader> unlinked_readers(Session& session, const std::vector<std::string>& workspaces) {
  return rows_as<UnlinkedReader>(
      session.look_up(embedded::unlinked_readers_sql, {{"workspaces", json_array(workspaces)}}));
}

}  // namespace tfreach::query
