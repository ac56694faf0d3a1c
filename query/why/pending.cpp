#include "query/why/pending.hpp"

#include <set>

#include "query/json.hpp"
#include "query/why/changed_paths.sql.hpp"
#include "query/why/inflows.sql.hpp"
#include "query/why/planned.sql.hpp"

namespace tfreach::query {

void PendingChanges::load(const std::vector<std::int64_t>& instances) {
  const Table flows = session_.ask(embedded::inflows_sql, {{"instances", json_array(instances)}});
  std::set<std::int64_t> fresh(instances.begin(), instances.end());
  for (const Row flow : flows) fresh.insert(flow["producer"].integer());
  std::erase_if(fresh, [&](std::int64_t id) { return !known_.try_emplace(id).second; });
  for (const Row flow : flows) {
    if (!fresh.contains(flow["consumer"].integer())) continue;
    known_[flow["consumer"].integer()].inflows.push_back({flow["producer"].integer(), flow["argument"].text(),
                                                          flow["attribute"].text(), flow["kind"].text(),
                                                          flow["evidence"].text()});
  }
  const Parameters ids{{"instances", json_array(std::vector(fresh.begin(), fresh.end()))}};
  for (const Row row : session_.ask(embedded::planned_sql, ids)) {
    Planned& planned = known_[row["id"].integer()];
    planned.node = row["node"].integer();
    planned.workspace = row["workspace"].text();
    planned.address = row["address"].text();
    planned.action = row["action"].text();
    planned.reason = row["action_reason"].is_null() && row["tainted"].integer() != 0 ? "replace_because_tainted"
                                                                                     : row["action_reason"].text();
    planned.drift = row["drift"].text();
    planned.previous_address = row["previous_address"].text();
    planned.is_data = row["kind"].text() != "resource";
    planned.creates_first = row["create_before_destroy"].integer() != 0;
  }
  for (const Row row : session_.look_up(embedded::changed_paths_sql, ids)) {
    known_[row["id"].integer()].changes.push_back(
        {row["path"].text(), row["unknown"].integer() != 0, row["forces_replacement"].integer() != 0});
  }
}

const Planned& PendingChanges::at(std::int64_t id) {
  if (!known_.contains(id)) load({id});
  return known_.at(id);
}

}  // namespace tfreach::query
