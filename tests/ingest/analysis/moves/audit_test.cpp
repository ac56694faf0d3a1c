#include <fmt/format.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "tests/support/moved.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

using Lines = std::vector<std::string>;

// A line for each hop, then for each step of the fix.
Lines audit_of(const Snapshot& snapshot) {
  Lines lines;
  for (const Move& move : snapshot.moves) {
    lines.push_back(fmt::format("{} {} {} > {}", move.chain, enum_name(move.status), move.from, move.to));
  }
  for (const MoveFix& fix : snapshot.move_fixes) {
    lines.push_back(fmt::format("{} {} > {}", enum_name(fix.action), fix.from, fix.to));
  }
  return lines;
}

// A subnet in zone `has` at an address that wants zone `wants`. An empty zone stands for no object, or no block.
Object subnet(const std::string& address, const std::string& has, const std::string& wants,
              const std::string& previous = "") {
  Object object{.address = address, .previous_address = previous};
  object.values = has.empty() ? "null" : fmt::format(R"({{"id": "subnet-{0}", "zone": "{0}"}})", has);
  if (has == wants) return object;
  object.actions = has.empty() ? R"(["create"])" : wants.empty() ? R"(["delete"])" : R"(["delete", "create"])";
  object.after = wants.empty() ? "null" : fmt::format(R"({{"zone": "{}"}})", wants);
  object.after_unknown = wants.empty() ? "{}" : R"({"id": true})";
  return object;
}

const std::string kSubnets = R"(resource "t" "s" {
  for_each = toset(["a", "b", "c"])
  zone     = each.key
}
)";
const std::string kA = R"(t.s["a"])";
const std::string kB = R"(t.s["b"])";
const std::string kC = R"(t.s["c"])";

TestWorkspace crossed_subnets() {
  return {kSubnets + moved("t.s[0]", kC) + moved("t.s[1]", kB) + moved("t.s[2]", kA),
          {subnet(kC, "a", "c", "t.s[0]"), subnet(kB, "b", "b", "t.s[1]"), subnet(kA, "c", "a", "t.s[2]")}};
}

TEST(MoveAudit, GivesChainsVerdictsAndFixes) {
  const struct {
    const char* name;
    TestWorkspace input;
    Lines expected;
  } cases[] = {
      {"crossed blocks",
       crossed_subnets(),
       {"1 crossed t.s[0] > " + kC, "2 ok t.s[1] > " + kB, "3 crossed t.s[2] > " + kA, "correct t.s[0] > " + kA,
        "correct t.s[2] > " + kC}},
      {"crossed in the state",
       {kSubnets + moved("t.s[0]", kC) + moved("t.s[2]", kA),
        {subnet(kA, "c", "a"), subnet(kB, "b", "b"), subnet(kC, "a", "c")}},
       {"1 crossed t.s[2] > " + kA, "2 crossed t.s[0] > " + kC, "state_mv " + kA + " > t.tfreach_parked",
        "state_mv " + kC + " > " + kA, "state_mv t.tfreach_parked > " + kC, "amend t.s[2] > " + kC,
        "amend t.s[0] > " + kA}},
      {"no block",
       {"", {subnet("t.s[0]", "a", ""), subnet(kA, "", "a")}},
       {"1 missing t.s[0] > " + kA, "add t.s[0] > " + kA}},
      {"a renamed module",
       {"", {subnet("module.old.t.s", "a", ""), subnet("module.new.t.s", "", "a")}},
       {"1 missing module.old.t.s > module.new.t.s", "add module.old > module.new"}},
      {"an honest replacement", {"", {subnet(kA, "a", "d"), subnet(kB, "b", "b")}}, {}},
      {"a swap between two blocks",
       {"", {subnet("t.x", "a", "b"), subnet("t.y", "b", "a")}},
       {"1 ambiguous t.x > t.x", "2 ambiguous t.y > t.y"}},
      {"nothing at the target", {moved("t.x", "t.y"), {subnet("t.y", "a", "", "t.x")}}, {"1 dropped t.x > t.y"}},
      {"an occupied target", {moved("t.x", "t.y"), {{"t.x"}, {"t.y"}}}, {"1 blocked t.x > t.y"}},
      {"a state without a plan", {moved("t.x", "t.y"), {{"t.x"}}}, {"1 unknown t.x > t.y"}},
      {"a spent chain",
       {moved("t.y", "t.z") + moved("t.x", "t.y"), {{"t.z"}}},
       {"1 spent t.x > t.y", "1 spent t.y > t.z"}},
      {"no match", {moved("t.x", "t.y"), {{"t.z"}}}, {"1 dead t.x > t.y"}},
      {"a cycle", {moved("t.x", "t.y") + moved("t.y", "t.x")}, {"1 cyclic t.x > t.y", "1 cyclic t.y > t.x"}},
      {"still declared", {kSubnets + moved("t.s", "t.y")}, {"1 rejected t.s > t.y"}},
  };
  for (const auto& [name, input, expected] : cases) EXPECT_EQ(audit_of(input.snapshot()), expected) << name;
}

TEST(MoveAudit, NamesTheArgumentsThatTellObjectsApart) {
  Lines lines;
  for (const MoveArgument& argument : crossed_subnets().snapshot().move_arguments) {
    lines.push_back(fmt::format("{} {} has {} wants {}", argument.chain, argument.name, argument.has, argument.wanted));
  }
  EXPECT_EQ(lines, (Lines{"1 zone has a wants c", "3 zone has c wants a"}));
}

TEST(ImportsAndRemovals, AreJudgedByWhatTheStateHolds) {
  const std::string removal = "removed { from = module.m.t.x }\n";
  const std::string adoption = "import {\n  to = t.x[0]\n  id = \"x\"\n}\n";
  const struct {
    TestWorkspace input;
    const char* expected;
  } cases[] = {
      {{removal}, "removed module.m.t.x unknown"},
      {{removal, {{"module.m[1].t.x[2]"}}}, "removed module.m.t.x pending"},
      {{removal, {{"t.x"}}}, "removed module.m.t.x spent"},
      {{adoption, {{"t.x[0]"}}}, "import t.x[0] spent"},
      {{adoption, {{"t.x[1]"}}}, "import t.x[0] unknown"},
      {{"", {{.address = "t.x", .actions = R"(["forget"])"}}}, "removed t.x pending"},
  };
  for (const auto& [input, expected] : cases) {
    Lines lines;
    for (const ImportOrRemoval& row : input.snapshot().imports_and_removals) {
      lines.push_back(fmt::format("{} {} {}", enum_name(row.kind), row.address, enum_name(row.status)));
    }
    EXPECT_EQ(lines, Lines{expected});
  }
}

}  // namespace
}  // namespace tfreach::test
