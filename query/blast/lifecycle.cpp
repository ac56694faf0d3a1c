#include "query/blast/lifecycle.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <unordered_map>

namespace tfreach::query {
namespace {

// An event is `before_` or `after_`, and then what Terraform does. A replacement both creates and destroys.
bool fires(std::string_view event, const Effect& effect) {
  if (event.ends_with("_create")) return effect.kind == EffectKind::replace || effect.is_lost;
  if (event.ends_with("_update")) return effect.kind == EffectKind::update;
  return event.ends_with("_destroy") && effect.loses_object();
}

// The certainty of something that follows from the effect by the arrival's flow.
Certainty certainty_after(const Effect& effect, const Arrival& arrival) {
  return arrival.rests_on(Evidence::evaluated) ? effect.certainty() : certainty_given(Doubt::inferred_flow);
}

}  // namespace

LifecycleOutcome follow_lifecycles(const std::vector<Arrival>& arrivals, const std::vector<Effect>& effects) {
  std::unordered_map<std::int64_t, const Effect*> planned;
  for (const Effect& effect : effects) {
    if (effect.kind == EffectKind::update || effect.loses_object() || effect.is_lost) planned[effect.id] = &effect;
  }
  LifecycleOutcome outcome;
  std::map<std::tuple<std::string, std::string, std::string, std::string>, Certainty> invoked;
  for (const Arrival& arrival : arrivals) {
    const auto found = planned.find(arrival.flow == FlowKind::action_condition ? arrival.id : arrival.via);
    if (found == planned.end()) continue;
    const Effect& effect = *found->second;
    if (arrival.flow == FlowKind::invoke && fires(arrival.argument, effect)) {
      invoked[{effect.workspace, effect.address, arrival.argument, arrival.address}] = certainty_after(effect, arrival);
    } else if (arrival.flow == FlowKind::action_condition && arrival.unknown && fires(arrival.argument, effect)) {
      outcome.failures.push_back({effect.workspace, effect.address, FailureReason::unknown_action_condition,
                                  std::min(effect.certainty(), arrival.certainty())});
    } else if (arrival.flow == FlowKind::prevent_destroy && effect.loses_object()) {
      outcome.failures.push_back(
          {effect.workspace, effect.address, FailureReason::prevent_destroy, certainty_after(effect, arrival)});
    }
  }
  for (const auto& [key, certainty] : invoked) {
    const auto& [workspace, instance, event, action] = key;
    outcome.actions.push_back({workspace, action, event, instance, certainty});
  }
  return outcome;
}

}  // namespace tfreach::query
