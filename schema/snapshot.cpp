#include "schema/snapshot.hpp"

#include <algorithm>
#include <initializer_list>

namespace tfreach {
namespace {

template <typename Enum>
std::string_view name_of(Enum value, std::initializer_list<std::string_view> names) {
  return names.begin()[static_cast<std::size_t>(value)];
}

}  // namespace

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

std::string_view to_string(Origin origin) { return name_of(origin, {"plan", "state", "dot", "source"}); }

std::string_view to_string(LabelKind kind) {
  return name_of(kind, {"reference", "depends_on", "count", "for_each", "condition", "trigger", "provider",
                        "provisioner", "remote_state", "module", "order"});
}

std::string_view to_string(AttributeRole role) { return name_of(role, {"own", "held", "tag", "value"}); }

std::string_view to_string(FlowKind kind) {
  return name_of(kind, {"value", "ignored", "trigger", "defer", "count", "for_each", "key", "condition", "provider",
                        "output", "wide"});
}

std::string_view to_string(Evidence evidence) {
  return name_of(evidence, {"evaluated", "mentioned", "reference", "value", "graph"});
}

std::string_view to_string(Setting setting) {
  return name_of(setting, {"configured", "unset", "generated", "empty", "unsure"});
}

}  // namespace tfreach
