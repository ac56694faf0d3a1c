#include "query/conditions/conditions.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "tests/support/test_store.hpp"

namespace tfreach::query {
namespace {

using test::Lines;

TEST(Conditions, ListsWhatEachBlocks) {
  test::TestStore store;
  const auto condition = [&](const char* address, ConditionKind kind, std::optional<ConditionStatus> status) {
    store.insert("condition_history", {{"node", store.node("app", address)}, {"kind", kind}, {"status", status}});
  };
  condition("t.a", ConditionKind::postcondition, ConditionStatus::fail);
  condition("t.b", ConditionKind::precondition, ConditionStatus::pass);
  condition("t.c", ConditionKind::precondition, std::nullopt);
  store.insert("edge_history", {{"dependent", store.id("app", "t.b")}, {"dependency", store.id("app", "t.a")}});
  store.insert("edge_history", {{"dependent", store.id("app", "t.c")}, {"dependency", store.id("app", "t.b")}});
  Session session(store.path(), std::nullopt);

  const std::pair<ConditionsRequest, Lines> cases[] = {
      {{}, {"t.a: t.b t.c", "t.b: t.b t.c", "t.c: t.c"}},
      {{.subject = "t.c"}, {"t.a: t.b t.c", "t.c: t.c"}},
      {{.statuses = {ConditionStatus::pass}}, {"t.b: t.b t.c"}},
      {{.statuses = {std::nullopt}}, {"t.c: t.c"}},
  };
  for (const auto& [request, expected] : cases) {
    Lines found;
    for (const ConditionResult& result : find_conditions(session, request).results)
      found.push_back(fmt::format("{}: {}", result.address, fmt::join(result.blocked_resources, " ")));
    EXPECT_EQ(found, expected);
  }
}

}  // namespace
}  // namespace tfreach::query
