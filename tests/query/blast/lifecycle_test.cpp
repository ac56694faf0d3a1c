#include "query/blast/lifecycle.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

namespace tfreach::query {
namespace {

TEST(Lifecycles, TurnOnWhatHappensToTheInstance) {
  constexpr std::int64_t kInstance = 1;
  constexpr std::int64_t kOther = 2;
  const auto from_it = [](FlowKind flow, const char* event, const char* evidence = "evaluated") {
    return Arrival{.id = kOther, .argument = event, .flow = flow, .via = kInstance, .evidence = evidence};
  };
  const auto condition = [](const char* event, bool unknown) {
    return Arrival{
        .id = kInstance, .argument = event, .flow = FlowKind::action_condition, .unknown = unknown, .via = kOther};
  };
  const struct {
    EffectKind effect;
    Arrival arrival;
    std::string expected;
  } cases[] = {
      {EffectKind::update, from_it(FlowKind::invoke, "after_update"), "after_update certain"},
      {EffectKind::update, from_it(FlowKind::invoke, "after_update", "mentioned"), "after_update possible"},
      {EffectKind::update, from_it(FlowKind::invoke, "before_create"), ""},
      {EffectKind::replace, from_it(FlowKind::invoke, "before_create"), "before_create certain"},
      {EffectKind::replace, from_it(FlowKind::invoke, "after_destroy"), "after_destroy certain"},
      {EffectKind::replace, from_it(FlowKind::invoke, "after_update"), ""},
      {EffectKind::destroy, from_it(FlowKind::invoke, "after_create"), ""},
      {EffectKind::dangling, from_it(FlowKind::invoke, "after_update"), ""},
      {EffectKind::replace, condition("after_create", true), "unknown_action_condition certain"},
      {EffectKind::replace, condition("after_create", false), ""},
      {EffectKind::update, condition("after_create", true), ""},
      {EffectKind::replace, from_it(FlowKind::prevent_destroy, ""), "prevent_destroy certain"},
      {EffectKind::destroy, from_it(FlowKind::prevent_destroy, "", "mentioned"), "prevent_destroy possible"},
      {EffectKind::update, from_it(FlowKind::prevent_destroy, ""), ""},
  };
  for (const auto& [effect, arrival, expected] : cases) {
    const LifecycleOutcome outcome = follow_lifecycles({arrival}, {Effect{.id = kInstance, .kind = effect}});
    std::string said;
    for (const InvokedAction& action : outcome.actions)
      said += fmt::format("{} {}", action.event, enum_name(action.certainty));
    for (const Failure& failure : outcome.failures)
      said += fmt::format("{} {}", enum_name(failure.reason), enum_name(failure.certainty));
    EXPECT_EQ(said, expected) << enum_name(effect) << ' ' << arrival.argument;
  }
}

}  // namespace
}  // namespace tfreach::query
