#include "query/graph/gaps.hpp"

#include <map>

#include "query/coverage.hpp"
#include "query/gaps/readers.hpp"
#include "query/graph/ambiguous_readers.sql.hpp"
#include "query/graph/pasted_holders.sql.hpp"
#include "query/graph/unlinked_readers.sql.hpp"
#include "query/json.hpp"

namespace tfreach::query {
namespace {

// A gap that names the `workspace` and `address` of the row.
Gap gap_naming(Gap::Code code, const Row& row) {
  return {code, row["workspace"].text(), {row["workspace"].text() + ':' + row["address"].text()}};
}

}  // namespace

// The whole source shows every edge, and so does a DOT graph of the plan. So a warning about one of the two is no gap
// if the other is whole.
GraphGaps gaps_inside(Session& session, const std::vector<std::string>& workspaces) {
  std::map<std::string, Gaps> warnings;
  for (const Gap& gap : warning_gaps(session, topic::kSource | topic::kDot, workspaces)) {
    warnings[gap.workspace].push_back(gap);
  }
  GraphGaps gaps{workspaces};
  for (const auto& [workspace, inputs] : inputs_of(session, workspaces)) {
    Topics whole = (inputs.source ? topic::kSource : 0) | (inputs.dot ? topic::kDot : 0);
    for (const Gap& gap : warnings[workspace]) whole &= ~topics_of_warning(gap.warning);
    if (whole != 0) continue;
    gaps.all.push_back({Gap::Code::missing_edges, workspace});
    append(gaps.all, warnings[workspace]);
  }
  return gaps;
}

GraphGaps gaps_with_links(Session& session, const std::vector<std::string>& workspaces) {
  GraphGaps gaps = gaps_inside(session, workspaces);
  append(gaps.all, unlinked_readers(session, workspaces));
  return gaps;
}

GraphGaps gaps_of_dependents(Session& session, const std::vector<std::string>& workspaces, const Subject& subject,
                             const std::vector<std::int64_t>& dependents) {
  GraphGaps gaps = gaps_inside(session, workspaces);
  const Parameters parameters{{"workspaces", json_array(workspaces)}, {"instances", json_array(subject.instances)}};
  for (const Row row : session.look_up(embedded::ambiguous_readers_sql, parameters)) {
    gaps.all.push_back(gap_naming(Gap::Code::ambiguous_reader, row));
  }
  for (const Row row : session.look_up(embedded::pasted_holders_sql, parameters)) {
    gaps.all.push_back(gap_naming(Gap::Code::pasted_holders, row));
  }
  std::vector<std::int64_t> reached = subject.nodes;
  reached.insert(reached.end(), dependents.begin(), dependents.end());
  append(gaps.all, possible_readers(session, workspaces, downstream_of(session, reached)));
  append(gaps.all, ambiguous_lookups(session, subject.instances));
  return gaps;
}

Gaps unlinked_readers(Session& session, const std::vector<std::string>& workspaces, const NodeFilter& filter) {
  Gaps gaps;
  for (const Row row : session.look_up(embedded::unlinked_readers_sql, {{"workspaces", json_array(workspaces)}})) {
    if (!filter || filter(row["id"].integer())) gaps.push_back(gap_naming(Gap::Code::unlinked_reader, row));
  }
  return gaps;
}

}  // namespace tfreach::query
