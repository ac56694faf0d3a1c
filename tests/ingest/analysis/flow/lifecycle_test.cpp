// The flows of `import` blocks, action triggers and `prevent_destroy`.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/workspace.hpp"

namespace tfreach::test {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;
using Lines = std::vector<std::string>;

// `t.a` has an id that others read, and `t.b` has `body`.
TestWorkspace two_objects(const std::string& body, const std::string& rest) {
  return {"resource \"t\" \"a\" {}\nresource \"t\" \"b\" {\n" + body + "\n}\n" + rest,
          {{"t.a", R"({"id": "abcd"})"}, {"t.b", R"({"id": "efgh"})"}}};
}

TEST(ImportFlows, LeadFromAllThatMustBeKnown) {
  const std::string certain = "t.b import <- t.a id import";
  const std::pair<std::string, Lines> cases[] = {
      {"to = t.b\nid = t.a.id", {certain}},
      {"to = resource.t.b\nidentity = { name = t.a.id }", {certain}},
      {"to = t.b[t.a.id]\nid = \"x\"", {certain}},
      {"to = t.b\nfor_each = { k = t.a.id }\nid = each.value", {certain}},
      {"to = t.b\nfor_each = toset([t.a.id])\nid = \"x\"", {certain}},
      {"to = t.b\nfor_each = { k = t.a.id }\nid = each.key", {certain + " mentioned"}},
      {"to = t.b\nfor_each = []\nid = t.a.id", {}},
      {"to = t.b\nid = \"x\"", {}},
  };
  for (const auto& [import, expected] : cases) {
    Snapshot snapshot = two_objects("", "import {\n" + import + "\n}").snapshot();
    for (Flow& flow : snapshot.flows) flow.lossy = false;  // only an unknown value matters to an import
    EXPECT_THAT(flows_of(snapshot), ElementsAreArray(expected)) << import;
  }
}

TEST(ImportFlows, ABlockInAModuleReadsThatModulesNames) {
  const TestWorkspace input{
      "resource \"t\" \"a\" {}\nmodule \"m\" {\nsource = \"./m\"\nid = t.a.id\n}",
      {{"t.a", R"({"id": "abcd"})"}, {"module.m.t.b"}},
      {{"m/main.tf", "variable \"id\" {}\nresource \"t\" \"b\" {}\nimport {\nto = t.b\nid = var.id\n}"}}};
  EXPECT_THAT(flows_of(input.snapshot()), ElementsAre("module.m.t.b import <- t.a id import"));
}

TestWorkspace triggering(const std::string& condition) {
  return two_objects(
      "lifecycle {\naction_trigger {\nevents = [after_update]\nactions = [action.x.y]\n" + condition + "\n}\n}",
      "action \"x\" \"y\" {}\nvariable \"unset\" {}");
}

TEST(ActionFlows, FollowTheCondition) {
  const std::string invokes = "action.x.y after_update <- t.b invoke";
  const std::pair<std::string, Lines> cases[] = {
      {"", {invokes}},
      {"condition = 1 < 2", {invokes}},
      {"condition = 1 > 2", {}},
      {"condition = var.unset", {invokes + " mentioned"}},
      {"condition = t.a.id == \"abcd\"", {invokes + " mentioned", "t.b after_update <- t.a id action_condition lossy"}},
  };
  for (const auto& [condition, expected] : cases) {
    EXPECT_THAT(flows_of(triggering(condition).snapshot()), ElementsAreArray(expected)) << condition;
  }
}

TEST(ActionFlows, NewerReleasesDecideTheConditionAtApply) {
  TestWorkspace input = triggering("condition = t.a.id == \"abcd\"");
  input.terraform_version = "1.16.0";
  EXPECT_THAT(flows_of(input.snapshot()), ElementsAre("action.x.y after_update <- t.b invoke mentioned"));
}

TEST(Expansion, OfAnEphemeralResourceOrAnActionMustBeKnown) {
  const TestWorkspace input = two_objects(
      "", "ephemeral \"x\" \"y\" { for_each = toset([t.a.id]) }\naction \"x\" \"y\" { for_each = toset([t.a.id]) }");
  EXPECT_THAT(flows_of(input.snapshot()),
              ElementsAre(testing::StartsWith("action.x.y for_each <- t.a id for_each"),
                          testing::StartsWith("ephemeral.x.y for_each <- t.a id for_each")));
}

Lines protected_nodes(const Snapshot& snapshot) {
  Lines addresses;
  for (const Node& node : snapshot.nodes) {
    if (node.prevent_destroy.value_or(false)) addresses.push_back(to_string(node.address));
  }
  return addresses;
}

TEST(PreventDestroy, IsEvaluatedWithOrWithoutAState) {
  const std::pair<std::string, Lines> cases[] = {
      {"!false", {"t.b"}}, {"\"true\"", {"t.b"}}, {"1 > 2", {}}, {"var.on", {"t.b"}}, {"!var.on", {}}};
  for (const auto& [value, expected] : cases) {
    TestWorkspace input =
        two_objects("lifecycle { prevent_destroy = " + value + " }", "variable \"on\" { default = true }");
    EXPECT_EQ(protected_nodes(input.snapshot()), expected) << value;
    input.objects.clear();
    EXPECT_EQ(protected_nodes(input.snapshot()), expected) << value;
  }
}

TEST(PreventDestroy, MayDifferAmongTheInstancesOfAModule) {
  const TestWorkspace input{
      "variable \"unset\" {}\nmodule \"m\" {\nsource = \"./m\"\ncount = 3\non = [true, false, "
      "var.unset][count.index]\n}",
      {{"module.m[0].t.b"}, {"module.m[1].t.b"}, {"module.m[2].t.b"}},
      {{"m/main.tf", "variable \"on\" {}\nresource \"t\" \"b\" {\nlifecycle { prevent_destroy = var.on }\n}"}}};
  const Snapshot snapshot = input.snapshot();
  EXPECT_THAT(protected_nodes(snapshot), ElementsAre());
  EXPECT_THAT(flows_of(snapshot),
              ElementsAre("module.m.t.b prevent_destroy <- module.m[0].t.b prevent_destroy",
                          "module.m.t.b prevent_destroy <- module.m[2].t.b prevent_destroy mentioned"));
}

}  // namespace
}  // namespace tfreach::test
