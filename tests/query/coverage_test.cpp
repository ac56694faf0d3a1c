#include "query/coverage.hpp"

#include <gtest/gtest.h>

#include "query/status.hpp"
#include "tests/support/test_store.hpp"

namespace tfreach::query {
namespace {

TEST(Coverage, HasAGapForEachInputThatIsMissed) {
  using enum Gap::Code;
  const std::pair<std::string, std::vector<Gap::Code>> cases[] = {
      {R"(["plan","source"])", {}},          {R"(["state","source"])", {no_plan}},
      {R"(["plan","dot"])", {no_source}},    {R"(["state"])", {no_plan, no_source_or_graph}},
      {R"(["source"])", {no_plan_or_state}},
  };
  test::TestStore store;
  store.id("app");
  for (const auto& [inputs, expected] : cases) {
    store.execute("UPDATE export_history SET inputs = '" + inputs + "'");
    Session session(store.path(), std::nullopt);
    std::vector<Gap::Code> codes;
    for (const Gap& gap : coverage_of(session, {"app"}).missing_inputs) codes.push_back(gap.code);
    EXPECT_EQ(codes, expected) << inputs;
  }
}

TEST(Status, GivesEachWorkspaceItsOwnCountsAndWarnings) {
  test::TestStore store;
  store.instance("app", "t.a", {{"action", "no-op"}});
  store.instance("app", "t.b", {{"action", "update"}});
  store.insert("warning_history", {{"id", store.id("net")}, {"code", "stale-graph"}, {"message", "Old."}});
  Session session(store.path(), 61'000);

  const std::vector<WorkspaceStatus> found = status(session, {});
  ASSERT_EQ(test::lines_of(table_of(found).select({"workspace", "inputs", "instances", "pending"})),
            (test::Lines{R"(app|["plan","source"]|2|1)", R"(net|["plan","source"]|0|0)"}));
  EXPECT_EQ(found[0].age, 60'000);
  EXPECT_TRUE(found[0].warnings.empty());
  EXPECT_EQ(test::lines_of(table_of(found[1].warnings)), test::Lines{"net|stale-graph|Old."});
}

}  // namespace
}  // namespace tfreach::query
