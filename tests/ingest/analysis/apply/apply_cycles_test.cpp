#include "ingest/analysis/apply/apply_cycles.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "ingest/analysis/apply/order.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr const char* kDestroyFirst = R"(["delete", "create"])";
constexpr const char* kCreateFirst = R"(["create", "delete"])";
constexpr const char* kDeleted = R"(["delete"])";

Object changing(const std::string& address, const std::string& actions, const std::string& depends_on = "[]") {
  return {.address = address, .depends_on = depends_on, .actions = actions};
}

std::vector<std::string> steps_of(const std::vector<ApplyStep>& steps) {
  std::vector<std::string> lines;
  lines.reserve(steps.size());
  for (const ApplyStep& step : steps) {
    lines.push_back(fmt::format("{} {} {}{}", enum_name(step.action), to_string(step.address), enum_name(step.reason),
                                step.closes ? " closes" : ""));
  }
  return lines;
}

std::vector<std::string> targets_of(const Snapshot& snapshot) {
  std::vector<std::string> lines;
  lines.reserve(snapshot.apply_targets.size());
  for (const ApplyTarget& target : snapshot.apply_targets) {
    lines.push_back(fmt::format("{} {}", target.apply, to_string(target.address)));
  }
  return lines;
}

// `b` depended on `a`, and now `a` depends on `b`.
TestWorkspace turned_round(const std::string& argument_of_a = "depends_on = [t.b]") {
  return {fmt::format("resource \"t\" \"a\" {{\n{}\n}}\nresource \"t\" \"b\" {{}}\n", argument_of_a),
          {changing("t.a", kDestroyFirst, R"(["t.b"])"), changing("t.b", kDestroyFirst, R"(["t.a"])")}};
}

TEST(ApplyCycles, ADependencyThatIsTurnedRoundMakesTwoDestroysWaitForEachOther) {
  const Snapshot snapshot = turned_round().snapshot();
  EXPECT_THAT(steps_of(snapshot.apply_cycles),
              ElementsAre("destroy t.b reference", "destroy t.a old_dependency closes"));
  EXPECT_THAT(targets_of(snapshot), ElementsAre("1 t.b"));
  EXPECT_EQ(snapshot.apply_doubt, std::nullopt);
}

TEST(ApplyCycles, ThereIsNoneWhileTheStateAndTheSourceAgree) {
  for (const char* actions : {kDestroyFirst, kCreateFirst}) {
    const TestWorkspace input{"resource \"t\" \"a\" {}\nresource \"t\" \"b\" { x = t.a.id }\n",
                              {changing("t.a", actions), changing("t.b", actions, R"(["t.a"])")}};
    EXPECT_THAT(input.snapshot().apply_cycles, IsEmpty()) << actions;
  }
}

TEST(ApplyCycles, NoWayOutPartsATriggerFromWhatItReplaces) {
  const Snapshot snapshot = turned_round("lifecycle { replace_triggered_by = [t.b] }").snapshot();
  EXPECT_EQ(snapshot.apply_cycles.size(), 2);
  EXPECT_THAT(targets_of(snapshot), IsEmpty());
}

TEST(ApplyCycles, AWaitBetweenProvidersGivesWay) {
  TestWorkspace input = turned_round("depends_on = [t.b]\nprovider = t.other");
  input.hcl += "provider \"t\" { alias = \"other\" }\n";
  EXPECT_THAT(input.snapshot().apply_cycles, IsEmpty());
}

TEST(ApplyCycles, ADependencyHoldsWithinEachInstanceOfAModule) {
  TestWorkspace input{"module \"m\" {\nsource = \"./m\"\ncount = 2\n}\n",
                      {changing("module.m[0].t.a", kDestroyFirst, R"(["module.m.t.b"])"),
                       changing("module.m[1].t.b", kDestroyFirst, R"(["module.m.t.a"])")},
                      {{"m/main.tf", turned_round().hcl}}};
  EXPECT_THAT(input.snapshot().apply_cycles, IsEmpty());
  input.objects.push_back(changing("module.m[1].t.a", kDestroyFirst, R"(["module.m.t.b"])"));
  EXPECT_THAT(targets_of(input.snapshot()), ElementsAre("1 module.m[1].t.b"));
}

TEST(ApplyCycles, TheFlagOfADeletedObjectIsInDoubtOnlyWhereItMatters) {
  TestWorkspace input{R"(resource "t" "a" {})", {changing("t.a", kDestroyFirst), changing("t.gone", kDeleted)}};
  EXPECT_EQ(input.snapshot().apply_doubt, std::nullopt);
  input.objects.back().depends_on = R"(["t.a"])";
  EXPECT_EQ(input.snapshot().apply_doubt, ApplyDoubt::no_raw_state);
}

TEST(ApplyCycles, ALoopFromCreateBeforeDestroyIsInDoubtForALaterRelease) {
  TestWorkspace input{
      "resource \"t\" \"a\" {}\nresource \"t\" \"b\" {\nlifecycle { create_before_destroy = true }\n}\n",
      {changing("t.a", kDestroyFirst), changing("t.b", kCreateFirst, R"(["t.a"])")}};
  EXPECT_EQ(input.snapshot().apply_doubt, std::nullopt);
  EXPECT_FALSE(input.snapshot().apply_cycles.empty());
  input.terraform_version = "1.16.0";
  EXPECT_EQ(input.snapshot().apply_doubt, ApplyDoubt::other_rules);
}

// Each instance of two blocks is replaced, as predicted from a state in which `b` depends on `a`.
ingest::PlannedApply predicted(std::int64_t count) {
  const ingest::Workspace workspace = TestWorkspace{turned_round().hcl}.read();
  ingest::PlannedApply plan{ingest::apply_blocks(workspace, ingest::DeclaredGraph(workspace))};
  const NodeId a = workspace.find_node(parse_address("t.a").value()).value();
  const NodeId b = workspace.find_node(parse_address("t.b").value()).value();
  for (std::int64_t index = 0; index < count; ++index) {
    for (const NodeId block : {a, b}) {
      plan.changes.push_back({plan.objects.size(), ApplyAction::create, ApplyAction::destroy});
      plan.objects.push_back({workspace.address(block), block, std::vector(block == b ? 1 : 0, a), true});
      plan.objects.back().address.key = index;
    }
  }
  return plan;
}

TEST(ApplyCycles, PredictedActionsAddTheCurrentDependenciesToTheRecordedOnes) {
  EXPECT_THAT(steps_of(ingest::find_apply_cycles(predicted(1)).steps),
              ElementsAre("destroy t.b[0] reference", "destroy t.a[0] old_dependency closes"));
}

TEST(ApplyCycles, TheOrderGrowsWithTheInstancesAndNotWithTheirPairs) {
  const ingest::PlannedApply plan = predicted(1000);
  std::size_t edges = 0;
  for (const auto& targets : ingest::order_apply(plan, plan.changes).graph) edges += targets.size();
  EXPECT_LT(edges, 20 * plan.objects.size());
  EXPECT_EQ(ingest::find_apply_cycles(plan).steps.size(), 2);
}

}  // namespace
}  // namespace tfreach::test
