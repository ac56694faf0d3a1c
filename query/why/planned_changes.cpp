#include "query/why/planned_changes.hpp"

#include <algorithm>
#include <set>

#include "query/why/changed_paths.sql.hpp"
#include "query/why/inflows.sql.hpp"
#include "query/why/planned.sql.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {

void PlannedChanges::load(const std::vector<std::int64_t>& instances) {
  auto flows = rows_as<Inflow>(session_.ask(embedded::inflows_sql, {{"instances", json_array(instances)}}));
  std::set<std::int64_t> fresh(instances.begin(), instances.end());
  for (const Inflow& flow : flows) fresh.insert(flow.producer);
  std::erase_if(fresh, [&](std::int64_t id) { return !known_.try_emplace(id).second; });

  const Parameters ids{{"instances", cell_from(fresh)}};
  for (PlannedInstance& planned : rows_as<PlannedInstance>(session_.ask(embedded::planned_sql, ids))) {
    planned.reason = parse_enum<ActionReason>(planned.reason_word).value_or(ActionReason::other);
    std::swap(known_[planned.id], planned);
  }
  for (Inflow& flow : flows) {
    if (fresh.contains(flow.consumer)) known_[flow.consumer].inflows.push_back(std::move(flow));
  }
  for (const Row row : session_.look_up(embedded::changed_paths_sql, ids)) {
    known_[row["id"].integer()].changes.push_back({row["path"].text(), row["unknown"].integer() != 0,
                                                   row["forces_replacement"].integer() != 0,
                                                   row["sensitivity_only"].integer() != 0});
  }
  for (const std::int64_t id : fresh) {
    std::ranges::stable_sort(known_[id].changes, {}, [](const Change& change) { return root_of(change.path); });
  }
}

const PlannedInstance& PlannedChanges::at(std::int64_t id) {
  if (!known_.contains(id)) load({id});
  return known_.at(id);
}

}  // namespace tfreach::query
