// Each expectation is what Terraform 1.15 planned, with the AWS provider 6.46 where that is used.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/edit.hpp"

namespace tfreach::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// `hcl` has one `@`, for which the base tree has `before` and the edited one `after`.
PredictedPlan plan_with(const std::string& hcl, const std::string& before, const std::string& after,
                        const std::vector<Object>& objects) {
  const auto with = [&](const std::string& text) { return std::string(hcl).replace(hcl.find('@'), 1, text); };
  return TestEdit{{with(before), objects}, with(after)}.predict();
}

std::vector<std::string> actions_with(const std::string& hcl, const std::string& before, const std::string& after,
                                      const std::vector<Object>& objects) {
  const PredictedPlan plan = plan_with(hcl, before, after, objects);
  EXPECT_THAT(failures_of(plan), IsEmpty());
  return actions_of(plan);
}

// Objects of `terraform_data`.
std::vector<Object> named(std::initializer_list<const char*> names) {
  std::vector<Object> objects;
  for (const char* name : names)
    objects.push_back({fmt::format("terraform_data.{}", name), fmt::format(R"({{"id": "id-{}"}})", objects.size())});
  return objects;
}

TEST(PredictedChanges, TheStoredSettingsTellADefaultFromAChange) {
  const std::string hcl = "resource \"aws_vpc\" \"a\" {\n@\n}";
  const std::vector<Object> vpc{{"aws_vpc.a", R"({"id": "vpc-0a1b2c3d", "enable_dns_support": true,
                                                  "instance_tenancy": "default", "tags": null})"}};
  EXPECT_THAT(actions_with(hcl, "", "enable_dns_support = true\ninstance_tenancy = \"default\"\ntags = {}", vpc),
              IsEmpty());
  EXPECT_THAT(actions_with(hcl, "", "enable_dns_support = false", vpc), ElementsAre("update aws_vpc.a"));
}

TEST(PredictedChanges, AnotherObjectShowsTheDefaultOfWhatIsTakenAway) {
  const std::string hcl = "resource \"aws_vpc\" \"a\" {\n@\n}\nresource \"aws_vpc\" \"b\" {}";
  const auto vpcs = [](bool has_dns) {
    return std::vector<Object>{{"aws_vpc.a", fmt::format(R"({{"id": "vpc-1", "enable_dns_support": {}}})", has_dns)},
                               {"aws_vpc.b", R"({"id": "vpc-2", "enable_dns_support": true})"}};
  };
  EXPECT_THAT(actions_with(hcl, "enable_dns_support = true", "", vpcs(true)), IsEmpty());
  EXPECT_THAT(actions_with(hcl, "enable_dns_support = false", "", vpcs(false)), ElementsAre("update aws_vpc.a"));
}

TEST(PredictedChanges, AStoredNullDecidesAConditionButAnUnkeptItemIsNoNull) {
  const std::string hcl = R"(resource "aws_vpc" "a" {}
                             resource "terraform_data" "b" { count = @ })";
  EXPECT_THAT(actions_with(hcl, "0", "aws_vpc.a.ipv4_ipam_pool_id == null ? 1 : 0",
                           {{"aws_vpc.a", R"({"id": "vpc-1", "ipv4_ipam_pool_id": null})"}}),
              ElementsAre("create terraform_data.b[0]"));
  const PredictedPlan plan = plan_with(hcl, "0", "aws_vpc.a.notes[0] == null ? 1 : 0",
                                       {{"aws_vpc.a", R"({"id": "vpc-1", "notes": ["some free text"]})"}});
  EXPECT_THAT(actions_of(plan), IsEmpty());
  EXPECT_THAT(plan.gaps, ElementsAre(testing::Field(&Warning::code, "changed-count")));
}

TEST(PredictedChanges, ABlockIsComparedWithItsOwnStoredValuesWhateverTheirOrder) {
  const std::string hcl = R"(resource "aws_security_group" "a" {
    dynamic "ingress" {
      for_each = @
      content {
        from_port   = ingress.value[0]
        cidr_blocks = [ingress.value[1]]
      }
    }
  })";
  const std::vector<Object> group{{"aws_security_group.a", R"({"id": "sg-1", "ingress": [
      {"from_port": 80, "cidr_blocks": ["0.0.0.0/0"]}, {"from_port": 22, "cidr_blocks": ["10.0.0.0/8"]}]})"}};
  const std::string written = R"([[22, "10.0.0.0/8"], [80, "0.0.0.0/0"]])";
  EXPECT_THAT(actions_with(hcl, written, R"([[22, "0.0.0.0/0"], [80, "0.0.0.0/0"]])", group),
              ElementsAre("update aws_security_group.a"));
  EXPECT_THAT(actions_with(hcl, written, R"([[80, "0.0.0.0/0"], [22, "10.0.0.0/8"]])", group), IsEmpty());
}

TEST(PredictedChanges, APolicyDocumentChangesOnlyWithWhatItSays) {
  const std::string hcl = R"(data "aws_iam_policy_document" "d" {
      statement {
        @
      }
    }
    resource "aws_iam_role" "a" { assume_role_policy = data.aws_iam_policy_document.d.json })";
  const std::vector<Object> role{{"aws_iam_role.a", R"({"id": "a"})"}};
  const std::string actions = "actions = [\"a\", \"b\"]\n";
  for (const std::string& same :
       {actions + "effect = \"Allow\"", actions + "sid = null",
        actions + "dynamic \"condition\" {\nfor_each = []\ncontent {}\n}", std::string(R"(actions = ["b", "a"])")})
    EXPECT_THAT(actions_with(hcl, actions, same, role), IsEmpty()) << same;
  EXPECT_THAT(actions_with(hcl, actions, actions + "effect = \"Deny\"", role), ElementsAre("update aws_iam_role.a"));
}

TEST(PredictedChanges, WhatAProviderMayNotHeedIsNeverCertain) {
  EXPECT_THAT(actions_with(R"(resource "aws_security_group_rule" "a" { protocol = "@" })", "-1", "all",
                           {{"aws_security_group_rule.a", R"({"id": "sgrule-1"})"}}),
              ElementsAre("replace aws_security_group_rule.a (rewording)"));
  EXPECT_THAT(actions_with(R"(variable "id" {}
                              resource "aws_launch_template" "a" { vpc_security_group_ids = @ })",
                           R"([var.id, "sg-1", "sg-2"])", R"([var.id, "sg-2", "sg-1"])",
                           {{"aws_launch_template.a", R"({"id": "lt-1"})"}}),
              ElementsAre("update aws_launch_template.a (rewording)"));
  EXPECT_THAT(actions_with("resource \"aws_security_group\" \"a\" {\n@\n}", "", R"(timeouts { create = "5m" })",
                           {{"aws_security_group.a", R"({"id": "sg-1"})"}}),
              IsEmpty());
}

TEST(PredictedChanges, ARuleWithAnotherKindOfSourceIsReplaced) {
  const std::string hcl = "resource \"aws_vpc_security_group_ingress_rule\" \"a\" {\n@\n}";
  const std::vector<Object> rule{{"aws_vpc_security_group_ingress_rule.a", R"({"id": "sgr-1"})"}};
  const std::string range = R"(cidr_ipv4 = "10.0.0.0/8")";
  EXPECT_THAT(actions_with(hcl, range, R"(referenced_security_group_id = "sg-1")", rule),
              ElementsAre("replace aws_vpc_security_group_ingress_rule.a"));
  EXPECT_THAT(actions_with(hcl, range, R"(cidr_ipv4 = "10.0.0.0/9")", rule),
              ElementsAre("update aws_vpc_security_group_ingress_rule.a"));
  EXPECT_THAT(actions_with(hcl, range, range + "\ndescription = \"\"", rule),
              ElementsAre("update aws_vpc_security_group_ingress_rule.a (default_value)"));
}

TEST(PredictedChanges, JoinAndFormatAreTemplates) {
  const std::string hcl = "variable \"x\" { type = string }\nresource \"terraform_data\" \"a\" { input = @ }";
  EXPECT_THAT(actions_with(hcl, R"(join(",", [var.x]))", R"(join(";", [var.x]))", named({"a"})), IsEmpty());
  EXPECT_THAT(actions_with(hcl, R"(format("%s-b", var.x))", R"("${var.x}-b")", named({"a"})), IsEmpty());
  EXPECT_THAT(actions_with(hcl, R"(join(",", [var.x, 1]))", R"(join(";", [var.x, 1]))", named({"a"})),
              ElementsAre("update terraform_data.a"));
  EXPECT_THAT(actions_with(hcl, R"(format("%.9s", var.x))", R"(format("%.8s", var.x))", named({"a"})),
              ElementsAre("update terraform_data.a (unkept_value)"));
}

TEST(PredictedChanges, AListThatHasItemsNeedsNoFallback) {
  const std::string hcl = R"(variable "x" { type = string }
                             resource "terraform_data" "a" { input = coalescelist(sort([var.x, "a"]), [@]) })";
  EXPECT_THAT(actions_with(hcl, "1", "2", named({"a"})), IsEmpty());
}

TEST(PredictedChanges, NestedLoopsOverOneOpaqueListHaveElementsOfTheirOwn) {
  const std::string loops = R"(variable "x" { type = list(string) }
                               resource "terraform_data" "a" { input = [for a in var.x : @] })";
  EXPECT_THAT(actions_with(loops, "[for b in var.x : [a, b]]", "[for b in var.x : [b, a]]", named({"a"})),
              ElementsAre(testing::StartsWith("update terraform_data.a (")));
  EXPECT_THAT(actions_with(loops, "[for b in var.x : [a, b]]", "[for c in var.x : [a, c]]", named({"a"})), IsEmpty());

  const std::string blocks = R"(variable "x" { type = list(string) }
                                resource "aws_security_group" "a" {
                                  dynamic "ingress" {
                                    for_each = var.x
                                    content { cidr_blocks = [for b in var.x : @] }
                                  }
                                })";
  EXPECT_THAT(actions_with(blocks, "b", "ingress.value", {{"aws_security_group.a", R"({"id": "sg-1"})"}}),
              ElementsAre(testing::StartsWith("update aws_security_group.a (")));
}

TEST(PredictedChanges, LookupReadsOneAttributeAndTryTheWholeObject) {
  const std::string hcl = R"(resource "terraform_data" "a" { input = @ }
                             resource "terraform_data" "b" { input = lookup(terraform_data.a, "id", null) }
                             resource "terraform_data" "c" { input = try(terraform_data.a, null).id })";
  EXPECT_THAT(actions_with(hcl, "1", "2", named({"a", "b", "c"})),
              ElementsAre("update terraform_data.a", "update terraform_data.c"));
}

TEST(PredictedChanges, AnIgnoredPartOfAnUpdatedObjectStaysForItsReaders) {
  const std::string hcl = R"(locals { n = @ }
    resource "terraform_data" "a" {
      input = tomap({ kept = local.n, other = local.n })
      lifecycle { ignore_changes = [input["kept"]] }
    }
    resource "terraform_data" "b" { input = terraform_data.a.input["kept"] }
    resource "terraform_data" "c" { input = terraform_data.a.input["other"] })";
  EXPECT_THAT(actions_with(hcl, "1", "2", named({"a", "b", "c"})),
              ElementsAre("update terraform_data.a", "update terraform_data.c"));
}

TEST(PredictedChanges, ASensitiveMarkUpdatesWhatGainsItAndFailsAnOutput) {
  const std::string variable = "variable \"x\" {\ndefault = \"a\"\nsensitive = @\n}\n";
  const std::string readers = R"(resource "terraform_data" "a" { triggers_replace = var.x }
                                 resource "terraform_data" "b" { input = terraform_data.a.id })";
  EXPECT_THAT(actions_with(variable + readers, "false", "true", named({"a", "b"})),
              ElementsAre("update terraform_data.a"));
  const std::string output = "variable \"x\" { sensitive = true }\noutput \"o\" { value = @ }";
  EXPECT_THAT(failures_of(plan_with(output, "1", "upper(var.x)", {})),
              ElementsAre("main.tf:2 invalid_value sensitive value"));
  EXPECT_THAT(failures_of(plan_with(output, "1", "nonsensitive(var.x)", {})), IsEmpty());
}

TEST(PredictedChanges, ADataSourceWaitsForADeletion) {
  const std::string reader = R"(data "aws_region" "d" { depends_on = [terraform_data.a] })";
  EXPECT_THAT(
      actions_with("resource \"terraform_data\" \"a\" { count = @ }\n" + reader, "2", "1", named({"a[0]", "a[1]"})),
      ElementsAre("delete terraform_data.a[1]", "read data.aws_region.d"));
  const std::string root = "module \"m\" { source = \"./m\" }\ndata \"aws_region\" \"d\" { depends_on = [module.m] }";
  const TestEdit edit{
      {root, {{"module.m.terraform_data.a", R"({"id": "a"})"}}, {{"m/main.tf", R"(resource "terraform_data" "a" {})"}}},
      root,
      {{"m/main.tf", "# Nothing is left.\n"}}};
  EXPECT_THAT(actions_of(edit.predict()), ElementsAre("delete module.m.terraform_data.a", "read data.aws_region.d"));
}

TEST(PredictedChanges, ADefaultOfARemoteStateReachesOnlyItsOwnOutput) {
  const std::string hcl = R"(data "terraform_remote_state" "s" {
      backend  = "local"
      defaults = { extra = @ }
    }
    resource "terraform_data" "a" { input = data.terraform_remote_state.s.outputs.extra }
    resource "terraform_data" "b" { input = data.terraform_remote_state.s.outputs.other })";
  EXPECT_THAT(actions_with(hcl, "1", "2", named({"a", "b"})), ElementsAre("update terraform_data.a (unkept_value)"));
}

TEST(PredictedChanges, ATriggerNeedsItsInstanceAndTheRightKindOfStep) {
  const std::string hcl = R"(resource "terraform_data" "a" { input = { k = @ } }
    resource "terraform_data" "b" {
      lifecycle { replace_triggered_by = [terraform_data.a.input.k] }
    }
    resource "terraform_data" "c" {
      lifecycle { replace_triggered_by = [terraform_data.a.input["k"]] }
    })";
  EXPECT_THAT(actions_with(hcl, "1", "2", named({"a", "b", "c"})),
              ElementsAre("replace terraform_data.b", "update terraform_data.a"));
  const std::string keyed = R"(resource "terraform_data" "a" { count = 1 }
    resource "terraform_data" "b" {
      count = @
      lifecycle { replace_triggered_by = [terraform_data.a[count.index]] }
    })";
  EXPECT_THAT(failures_of(plan_with(keyed, "1", "2", named({"a[0]", "b[0]"}))),
              ElementsAre("main.tf:4 bad_index replace_triggered_by"));
}

TEST(PredictedChanges, WhatFailsAndWhatTryCatches) {
  const std::string hcl = R"(variable "x" { type = string }
    resource "terraform_data" "a" { for_each = { k = "k" } }
    resource "terraform_data" "b" {
      for_each = { k = "k" }
      @
    })";
  const auto failures = [&](const std::string& line) { return failures_of(plan_with(hcl, "", line, {})); };
  EXPECT_THAT(failures(R"(input = try(file("absent.txt"), ""))"), IsEmpty());
  EXPECT_THAT(failures("input = [for item in var.x : item]"), ElementsAre("main.tf:5 invalid_value"));
  EXPECT_THAT(failures("lifecycle { replace_triggered_by = [terraform_data.a[each.value]] }"),
              ElementsAre(testing::StartsWith("main.tf:5 invalid_source")));
}

TEST(PredictedChanges, CreateBeforeDestroyPassesToDependencies) {
  const std::string hcl = R"(resource "terraform_data" "a" { triggers_replace = @ }
    resource "terraform_data" "b" {
      depends_on = [terraform_data.a]
      lifecycle { create_before_destroy = true }
    })";
  EXPECT_THAT(plan_with(hcl, "1", "2", named({"a", "b"})).instances,
              ElementsAre(testing::Field(&PredictedInstance::creates_first, true)));
}

TEST(PredictedChanges, APendingReplacementSpreadsOnlyWhereTheEditNeedsAPlan) {
  const std::string hcl = R"(resource "terraform_data" "a" {}
                             resource "terraform_data" "b" { triggers_replace = terraform_data.a.id }
                             resource "terraform_data" "c" { input = @ })";
  std::vector<Object> objects = named({"a", "b", "c"});
  objects[0].actions = R"(["delete", "create"])";
  EXPECT_THAT(actions_with(hcl, "1", "(1)", objects), IsEmpty());
  EXPECT_THAT(actions_with(hcl, "1", "2", objects),
              ElementsAre("replace terraform_data.a (pending_before)",
                          testing::StartsWith("replace terraform_data.b ("), "update terraform_data.c"));
}

}  // namespace
}  // namespace tfreach::test
