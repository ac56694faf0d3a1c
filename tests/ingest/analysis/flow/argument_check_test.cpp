#include <fmt/format.h>
#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "tests/support/random_workspace.hpp"

namespace tfreach::test {
namespace {

using testing::IsSubsetOf;

// `REPRODUCED/CHECKED`, and the paths that differ.
std::string checks_of(const TestWorkspace& input) {
  const ArgumentChecks checks = input.snapshot().argument_checks.value_or(ArgumentChecks());
  std::string text = fmt::format("{}/{}", checks.reproduced, checks.checked);
  for (const DifferingArgument& argument : checks.differing) text += ' ' + argument.path;
  return text;
}

TestWorkspace one_resource(const std::string& type, const std::string& body, const std::string& values) {
  return {fmt::format("variable \"unset\" {{}}\nresource \"{}\" \"c\" {{\n{}\n}}", type, body),
          {{type + ".c", values}}};
}

TEST(ArgumentCheck, AllowsForWhatProvidersReword) {
  const char* const same = "1/1";
  const char* const differs = "0/1 v";
  const char* const not_checked = "0/0";
  const struct {
    const char *written, *recorded, *result;
  } cases[] = {
      {R"("a")", R"("a")", same},
      {R"("a")", R"("b")", differs},
      {R"("TCP")", R"("tcp")", same},
      {R"("example.com.")", R"("example.com")", same},
      {R"("80")", "80", same},
      {R"("1.50")", "1.5", same},
      {"80", "81", differs},
      {"true", R"("true")", same},
      {"true", "false", differs},
      {"false", "null", same},
      {"[]", "null", same},
      {R"(["b", "a", "a"])", R"(["a", "b"])", same},
      {R"(["b", "A"])", R"(["a", "b"])", same},
      {R"(["a"])", R"(["a", "b"])", differs},
      {R"(["a", "c"])", R"(["a", "b"])", differs},
      {R"({ k = "a" })", R"({"k": "a", "filled": 3})", same},
      {R"({ k = "a", l = "b" })", R"({"k": "a"})", differs},
      {R"("app")", R"("arn:aws:iam::123456789012:role/app")", same},
      {R"("projects/p/global/networks/main")", R"("main")", same},
      {R"("app")", R"("arn:aws:iam::123456789012:role/my-app")", differs},
      {R"("8.0")", R"("8.0.35")", same},
      {R"("8.0")", R"("8.01")", differs},
      {R"("{ \"Action\": [\"b\", \"a\"], \"Resource\": [\"*\"] }")",
       R"("{\"Resource\":\"*\",\"Action\":[\"a\",\"b\"],\"Sid\":\"\"}")", same},
      {R"("{\"Resource\": \"a\"}")", R"("{\"Resource\":\"b\"}")", differs},
      {R"("{\"Resource\": \"a\"}")", R"("{\"Resource\":\"a\",\"Condition\":{\"k\":\"v\"}}")", differs},
      {R"("abc")", R"("YWJj")", same},
      {R"("abc")", R"("a9993e364706816aba3e25717850c26c9cd0d89d")", same},
      {R"("abd")", R"("a9993e364706816aba3e25717850c26c9cd0d89d")", differs},
      {"null", "null", not_checked},
      {"null", R"("default")", not_checked},
      {R"("")", R"("default")", not_checked},
      {R"("ignored")", R"("")", not_checked},
      {"var.unset", R"("a")", not_checked},
      {R"([var.unset, "b"])", R"(["a", "b"])", not_checked},
      {R"([var.unset, "c"])", R"(["a", "b"])", differs},
      {"\"a\"\nlifecycle { ignore_changes = [v] }", R"("b")", not_checked},
  };
  for (const auto& [written, recorded, result] : cases) {
    EXPECT_EQ(checks_of(one_resource("x_vm", fmt::format("v = {}", written), fmt::format(R"({{"v": {}}})", recorded))),
              result)
        << written << " against " << recorded;
  }
}

TEST(ArgumentCheck, AllowsTerraformDataNoRewording) {
  EXPECT_EQ(checks_of(one_resource("terraform_data", R"(input = "A")", R"({"input": "a"})")), "0/1 input");
  EXPECT_EQ(checks_of(one_resource("terraform_data", "input = [1, 2]", R"({"input": [2, 1]})")), "0/1 input");
  EXPECT_EQ(checks_of(one_resource("terraform_data", R"(input = "a")", R"({"input": null})")), "0/1 input");
}

TEST(ArgumentCheck, FindsEachBlockOfASet) {
  const std::string rules = "rule {\nport = 80\nto = \"a\"\n}\nrule {\nport = 22\nto = \"b\"\n}";
  EXPECT_EQ(checks_of(one_resource("x_vm", rules, R"({"rule": [{"port": 22, "to": "b"}, {"port": 80, "to": "a"}]})")),
            "4/4");
  EXPECT_EQ(checks_of(one_resource("x_vm", rules, R"({"rule": [{"port": 22, "to": "c"}, {"port": 80, "to": "a"}]})")),
            "3/4 rule[1].to");
  EXPECT_EQ(checks_of(one_resource("x_vm", rules, R"({"rule": [{"port": 22, "to": "a"}, {"port": 80, "to": "b"}]})")),
            "2/4 rule[0].port rule[1].port");
}

TEST(ArgumentCheck, TakesThePlannedValueWhereItIsKnown) {
  TestWorkspace input = one_resource("x_vm", "v = \"new\"\nw = \"new\"", R"({"v": "old", "w": "old"})");
  input.objects[0].actions = R"(["update"])";
  input.objects[0].after = R"({"v": "new", "w": null})";
  input.objects[0].after_unknown = R"({"w": true})";
  EXPECT_EQ(checks_of(input), "1/1");
}

TEST(ArgumentCheck, HasNoCountsWithoutSourceOrWithoutInstances) {
  EXPECT_FALSE((TestWorkspace{.objects = {{"x_vm.c"}}}.snapshot().argument_checks));
  EXPECT_FALSE((TestWorkspace{R"(resource "x_vm" "c" { v = 1 })"}.snapshot().argument_checks));
}

TEST(ArgumentCheck, TellsAnIgnoredArgumentFromOneThatIsNotAppliedYet) {
  const auto flows_with = [](const char* depends_on) {
    return flows_of(
        TestWorkspace{"resource \"aws_vpc\" \"a\" {}\nresource \"aws_lb_target_group\" \"c\" { vpc_id = aws_vpc.a.id }",
                      {{"aws_vpc.a", R"({"id": "vpc-0123456789abcdef0"})"},
                       {.address = "aws_lb_target_group.c", .values = R"({"vpc_id": ""})", .depends_on = depends_on}}}
            .snapshot());
  };
  EXPECT_THAT(flows_with(R"(["aws_vpc.a"])"),
              testing::ElementsAre("aws_lb_target_group.c vpc_id <- aws_vpc.a id ignored"));
  EXPECT_THAT(flows_with("[]"), testing::ElementsAre("aws_lb_target_group.c vpc_id <- aws_vpc.a id contradicted"));
}

TEST(ArgumentCheck, LeavesOnlyTrueFlowsCertainHoweverStaleTheSource) {
  constexpr std::uint32_t kSeedsForEach = 10;
  constexpr std::size_t kKinds = names_of(Staleness()).size();
  for (std::uint32_t seed = 0; seed < kSeedsForEach * kKinds; ++seed) {
    const auto staleness = static_cast<Staleness>(seed % kKinds);
    const RandomWorkspace random(seed, staleness);
    SCOPED_TRACE(fmt::format("seed {}, {}\n{}", seed, enum_name(staleness), random.input.hcl));
    const Snapshot snapshot = random.input.snapshot();
    const ObjectFlows certain = object_flows(snapshot, Evidence::evaluated);
    EXPECT_THAT(certain, IsSubsetOf(random.true_flows));
    if (staleness != Staleness::none && staleness != Staleness::moved && staleness != Staleness::count_toggled)
      continue;
    // Nothing is doubted without cause.
    EXPECT_EQ(certain, random.true_flows);
    EXPECT_EQ(checks_of(random.input), fmt::format("{0}/{0}", random.true_flows.size()));
    EXPECT_THAT(snapshot.warnings, testing::IsEmpty());
  }
}

}  // namespace
}  // namespace tfreach::test
