#include "schema/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>

namespace tfreach {

bool has_input(const Provenance& provenance, Origin origin) {
  return std::find(provenance.inputs.begin(), provenance.inputs.end(), origin) != provenance.inputs.end();
}

Action RecordedInstance::action() const {
  if (actions.size() <= 1) return actions.empty() ? Action() : Action(actions.front());
  const auto has = [&](std::string_view action) { return std::count(actions.begin(), actions.end(), action) == 1; };
  if (actions.size() == 2 && has("create") && (has("delete") || has("forget"))) return Action::replace;
  return Action(fmt::to_string(fmt::join(actions, ",")));
}

void RecordedInstance::set_action(const Action& action) {
  if (action == Action::replace) {
    actions = {"delete", "create"};
  } else {
    actions.assign(action == Action::none ? 0 : 1, std::string(action.word()));
  }
}

}  // namespace tfreach
