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

}  // namespace tfreach
