#include "store/carry.hpp"

#include <algorithm>
#include <unordered_set>

#include "store/ids.hpp"
#include "store/tables.hpp"

namespace tfreach::store {
namespace {

// Returns the ids of the instances that were carried, and of their nodes.
std::unordered_set<std::int64_t> carry_instances(const HistoryTable& table, const Rows& present, Rows& next) {
  const auto column = [&](std::string_view name) { return table.position_of(name); };
  std::unordered_set<std::int64_t> carried;
  Rows merged = table.no_rows();
  for (std::size_t i = 0; i < present.size(); ++i) {
    if (present.row(i)[column("in_state")].number() == 0 || next.has_key(present.key(i))) continue;
    std::vector<Field> row(present.row(i).begin(), present.row(i).end());
    for (const auto* planned : {"action", "actions", "action_reason", "previous_address", "drift"})
      row[column(planned)] = {};
    carried.insert({row[column("id")].number(), row[column("node")].number()});
    merged.add(row);
  }
  for (std::size_t i = 0; i < next.size(); ++i) merged.add(next.row(i));
  merged.sort();
  next = std::move(merged);
  return carried;
}

}  // namespace

void carry_omitted_instances(const std::vector<Rows>& present, std::vector<Rows>& next, std::int64_t workspace) {
  const std::size_t instances = table_position("instance_history");
  const auto carried = carry_instances(history_tables()[instances], present[instances], next[instances]);
  if (carried.empty()) return;

  const auto is_carried = [&](const Field& field) { return carried.contains(field.number()); };
  for (std::size_t table = 0; table < next.size(); ++table) {
    if (table == instances || !history_tables()[table].describes_state) continue;
    for (std::size_t i = 0; i < present[table].size(); ++i) {
      const Fields key = present[table].key(i);
      if (std::any_of(key.begin(), key.end(), is_carried)) next[table].add(present[table].row(i));
    }
    next[table].sort();  // where both have a row, this keeps the new one
  }

  Rows& warnings = next[table_position("warning_history")];
  warnings.add({first_id(workspace), std::string_view("instances-carried"),
                std::string_view("The plan is partial and holds no state, so the instances that it omits are as an "
                                 "earlier export gave them.")});
  warnings.sort();
}

}  // namespace tfreach::store
