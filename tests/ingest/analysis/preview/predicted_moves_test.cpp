#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <utility>

#include "tests/support/edit.hpp"

namespace tfreach::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> verdicts_of(const PredictedPlan& plan) {
  std::vector<std::string> lines;
  lines.reserve(plan.moves.size());
  for (const Move& move : plan.moves)
    lines.push_back(fmt::format("{} {} {}", enum_name(move.status), move.from, move.to));
  return lines;
}

std::vector<std::string> fixes_of(const PredictedPlan& plan) {
  std::vector<std::string> lines;
  lines.reserve(plan.move_fixes.size());
  for (const MoveFix& fix : plan.move_fixes)
    lines.push_back(fmt::format("{} {} {}", enum_name(fix.action), fix.from, fix.to));
  return lines;
}

std::string moved(const std::string& from, const std::string& to) {
  return fmt::format("moved {{\n from = {}\n to = {}\n}}\n", from, to);
}

// Two subnets under `count`, each with a network interface, and the same under `for_each`.
TestEdit conversion(const std::string& blocks, const std::string& zones = R"(["eu-west-2a", "eu-west-2b"])") {
  const std::string head = "variable \"zones\" {}\nlocals { zones = " + zones + " }\n";
  const std::string interfaces = R"(
    resource "aws_network_interface" "a" { subnet_id = aws_subnet.s[%0].id }
    resource "aws_network_interface" "b" { subnet_id = aws_subnet.s[%1].id }
  )";
  const auto with_keys = [&](const char* first, const char* second) {
    std::string text = interfaces;
    text.replace(text.find("%0"), 2, first);
    return text.replace(text.find("%1"), 2, second);
  };
  return {{head + R"(resource "aws_subnet" "s" {
                       count             = 2
                       vpc_id            = "vpc-0a1b2c3d"
                       availability_zone = local.zones[count.index]
                     })" +
               with_keys("0", "1"),
           {{"aws_subnet.s[0]", R"({"id": "subnet-0a0a0a0a", "availability_zone": "eu-west-2a"})"},
            {"aws_subnet.s[1]", R"({"id": "subnet-0b0b0b0b", "availability_zone": "eu-west-2b"})"},
            {"aws_network_interface.a", R"({"id": "eni-0a0a0a0a", "subnet_id": "subnet-0a0a0a0a"})"},
            {"aws_network_interface.b", R"({"id": "eni-0b0b0b0b", "subnet_id": "subnet-0b0b0b0b"})"}}},
          head + R"(resource "aws_subnet" "s" {
                      for_each          = { a = local.zones[0], b = local.zones[1] }
                      vpc_id            = "vpc-0a1b2c3d"
                      availability_zone = each.value
                    })" +
              with_keys(R"("a")", R"("b")") + blocks};
}

const std::string kRightBlocks =
    moved("aws_subnet.s[0]", R"(aws_subnet.s["a"])") + moved("aws_subnet.s[1]", R"(aws_subnet.s["b"])");
const std::string kCrossedBlocks =
    moved("aws_subnet.s[0]", R"(aws_subnet.s["b"])") + moved("aws_subnet.s[1]", R"(aws_subnet.s["a"])");

// The zones are written out, come from the environment, or are alike so that only the interfaces tell.
class Conversion : public testing::TestWithParam<const char*> {};
INSTANTIATE_TEST_SUITE_P(Zones, Conversion,
                         testing::Values(R"(["eu-west-2a", "eu-west-2b"])", "var.zones", "[var.zones, var.zones]"));

TEST_P(Conversion, RightBlocksAreOk) {
  const PredictedPlan plan = conversion(kRightBlocks, GetParam()).predict();
  EXPECT_THAT(verdicts_of(plan),
              ElementsAre(R"(ok aws_subnet.s[0] aws_subnet.s["a"])", R"(ok aws_subnet.s[1] aws_subnet.s["b"])"));
  EXPECT_THAT(fixes_of(plan), IsEmpty());
}

TEST_P(Conversion, CrossedBlocksAreCorrected) {
  const PredictedPlan plan = conversion(kCrossedBlocks, GetParam()).predict();
  EXPECT_THAT(verdicts_of(plan), ElementsAre(R"(crossed aws_subnet.s[0] aws_subnet.s["b"])",
                                             R"(crossed aws_subnet.s[1] aws_subnet.s["a"])"));
  EXPECT_THAT(fixes_of(plan), ElementsAre(R"(correct aws_subnet.s[0] aws_subnet.s["a"])",
                                          R"(correct aws_subnet.s[1] aws_subnet.s["b"])"));
  EXPECT_EQ(plan.move_collateral.size(), 2U);
}

TEST_P(Conversion, MissingBlocksAreWritten) {
  const PredictedPlan plan = conversion("", GetParam()).predict();
  EXPECT_THAT(verdicts_of(plan), ElementsAre(R"(missing aws_subnet.s[0] aws_subnet.s["a"])",
                                             R"(missing aws_subnet.s[1] aws_subnet.s["b"])"));
  EXPECT_THAT(fixes_of(plan),
              ElementsAre(R"(add aws_subnet.s[0] aws_subnet.s["a"])", R"(add aws_subnet.s[1] aws_subnet.s["b"])"));
}

TEST_P(Conversion, BlocksThatCureTheBaseTreeAreNotCrossed) {
  for (const std::string& in_base : {kCrossedBlocks, std::string()}) {
    TestEdit edit = conversion(kRightBlocks, GetParam());
    edit.stored_from = std::exchange(edit.base.hcl, conversion(in_base, GetParam()).hcl);
    const PredictedPlan plan = edit.predict();
    EXPECT_EQ(plan.moves.size(), 2U);
    EXPECT_THAT(verdicts_of(plan), testing::Each(testing::Not(testing::StartsWith("crossed"))));
    EXPECT_THAT(fixes_of(plan), IsEmpty());
  }
}

TEST_P(Conversion, CrossedBlocksAreToldAfterTheConversionIsMerged) {
  TestEdit edit = conversion(kCrossedBlocks, GetParam());
  edit.stored_from = std::exchange(edit.base.hcl, conversion("", GetParam()).hcl);
  EXPECT_THAT(verdicts_of(edit.predict()), ElementsAre(R"(crossed aws_subnet.s[0] aws_subnet.s["b"])",
                                                       R"(crossed aws_subnet.s[1] aws_subnet.s["a"])"));
}

TEST(PredictedMoves, ShowsTheStoredValueThatTellsObjectsApart) {
  const PredictedPlan plan = conversion(kCrossedBlocks, "var.zones").predict();
  ASSERT_EQ(plan.move_arguments.size(), 2U);
  const MoveArgument& first = *std::ranges::min_element(plan.move_arguments, {}, &MoveArgument::chain);
  EXPECT_EQ(fmt::format("{} {} {}", first.name, first.has, first.wanted), "availability_zone eu-west-2a eu-west-2b");
}

std::string holder(const std::string& name, const std::string& input) {
  return fmt::format("variable \"{0}\" {{}}\nresource \"terraform_data\" \"{0}\" {{ input = {1} }}\n", name, input);
}

TEST(PredictedMoves, ShowsNoValueThatTheStoreLacks) {
  const TestEdit edit{{holder("a", R"({ password = "hunter2-hunter2" })"),
                       {{"terraform_data.a", R"({"id": "a-1", "input": {"password": "hunter2-hunter2"}})"}}},
                      holder("b", R"({ password = "hunter2-hunter2" })")};
  const PredictedPlan plan = edit.predict();
  EXPECT_THAT(fixes_of(plan), ElementsAre("add terraform_data.a terraform_data.b"));
  ASSERT_EQ(plan.move_arguments.size(), 1U);
  EXPECT_EQ(plan.move_arguments[0].has + plan.move_arguments[0].wanted, "");
}

TEST(PredictedMoves, TwoValuesFromTheEnvironmentAreNotTakenToBeAlike) {
  TestEdit edit{{holder("a", "var.a"), {{"terraform_data.a", R"({"id": "a-1"})"}}}, holder("b", "var.b")};
  EXPECT_THAT(verdicts_of(edit.predict()), IsEmpty());
  edit.hcl += moved("terraform_data.a", "terraform_data.b");
  EXPECT_THAT(verdicts_of(edit.predict()), ElementsAre("unknown terraform_data.a terraform_data.b"));
}

TEST(PredictedMoves, ARenamedModuleMovesWhole) {
  const TestEdit edit{{R"(module "old" { source = "./m" })",
                       {{"module.old.terraform_data.a", R"({"id": "id-of-a"})"},
                        {"module.old.terraform_data.b", R"({"id": "id-of-b", "input": "id-of-a"})"}},
                       {{"m/main.tf", R"(resource "terraform_data" "a" { input = 1 }
                                         resource "terraform_data" "b" { input = terraform_data.a.id })"}}},
                      R"(module "new" { source = "./m" })"};
  EXPECT_THAT(fixes_of(edit.predict()), ElementsAre("add module.old module.new"));
}

TEST(PredictedMoves, OnlyANewBlockIsToldToMatchNothing) {
  const std::string base = holder("a", "1") + moved("terraform_data.spent", "terraform_data.a");
  const TestEdit edit{{base, {{"terraform_data.a", R"({"id": "a-1"})"}}},
                      base + moved("terraform_data.x", "terraform_data.y")};
  EXPECT_THAT(verdicts_of(edit.predict()), ElementsAre("dead terraform_data.x terraform_data.y"));
}

}  // namespace
}  // namespace tfreach::test
