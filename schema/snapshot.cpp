#include "schema/snapshot.hpp"

#include <algorithm>
#include <initializer_list>

namespace tfreach {

bool has_input(const Snapshot& snapshot, Origin origin) {
  return std::find(snapshot.inputs.begin(), snapshot.inputs.end(), origin) != snapshot.inputs.end();
}

std::string action_of(const Instance& instance) {
  const auto& actions = instance.actions;
  const auto has = [&](std::string_view action) { return std::count(actions.begin(), actions.end(), action) == 1; };
  if (actions.size() == 2 && has("create") && (has("delete") || has("forget"))) return "replace";
  std::string joined;
  for (const std::string& action : actions) joined.append(joined.empty() ? "" : ",").append(action);
  return joined;
}

}  // namespace tfreach
