#include "query/conditions/conditions.hpp"

#include "query/conditions/blocked.sql.hpp"
#include "query/conditions/declared_conditions.sql.hpp"
#include "query/coverage.hpp"
#include "query/subject.hpp"

namespace tfreach::query {

Conditions find_conditions(Session& session, const ConditionsRequest& request) {
  constexpr std::size_t kMostNamedInBrief = 4;
  const std::optional<Subject> subject = resolve_if_given(session, request.subject);
  const bool is_brief = request.brief && (!subject || subject->kind == Subject::Kind::workspace);
  const Table rows = session.ask(
      embedded::declared_conditions_sql,
      {{"nodes", subject ? json_array(subject->nodes) : Cell()}, {"statuses", cell_from(request.statuses)}});
  Conditions conditions{rows_as<ConditionResult>(rows), gaps_inside(session, workspaces_of(subject))};
  Table waiting;
  std::int64_t asked = 0;
  for (const Row row : rows) {
    ConditionResult& result = conditions.results[row.index];
    if (!result.fails_run) continue;
    const std::int64_t id = row["id"].integer();
    if (id != asked) waiting = session.ask(embedded::blocked_sql, {{"node", id}});
    asked = id;
    for (const Row waiter : waiting) {
      // A postcondition is checked once its own block is done. One of unknown kind may be a postcondition.
      if (waiter["id"].integer() == id && result.kind != ConditionKind::precondition) continue;
      if (++result.blocked_count > kMostNamedInBrief && is_brief) continue;
      (waiter["is_output"].integer() != 0 ? result.blocked_outputs : result.blocked_resources)
          .push_back(waiter["address"].text());
    }
  }
  for (const LatestExport& latest : latest_exports(session, workspaces_of(subject)))
    conditions.lacks_source = conditions.lacks_source || !latest.inputs.source;
  // The source alone proves that there is no condition. Missing results are a gap only if there is a condition, or the
  // request selects by status.
  const bool rests_on_results = !conditions.results.empty() || !request.statuses.empty();
  append(conditions.gaps.all,
         gaps_in(session, rests_on_results ? topic::kConditions : topic::kSource, workspaces_of(subject)));
  return conditions;
}

}  // namespace tfreach::query
