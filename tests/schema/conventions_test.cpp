#include "schema/conventions.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <string_view>
#include <vector>

namespace tfreach {
namespace {

TEST(Conventions, EachIsInAFile) {
  for (const std::string_view name : names_of(Convention{})) {
    const Convention convention = parse_enum<Convention>(name).value();
    // Some hold only for certain types.
    const std::vector<std::string_view> types = {"aws_ssm_parameter", "terraform_data", "aws_iam_policy_document",
                                                 "archive_file", "aws_vpc_security_group_ingress_rule"};
    const auto has_names = [&](std::string_view type) { return !names_under(convention, type).empty(); };
    EXPECT_TRUE(std::ranges::any_of(types, has_names)) << name;
  }
}

TEST(Conventions, MatchNamesAndTypes) {
  const struct {
    Convention convention;
    std::string_view name, type;
    bool follows;
  } cases[] = {
      {Convention::tags, "labels", "", true},
      {Convention::tags, "labels", "google_monitoring_notification_channel", false},
      {Convention::tags, "user_labels", "google_monitoring_notification_channel", true},
      {Convention::tags, "match_labels", "", false},
      {Convention::tags, "", "", false},
      {Convention::finds_no_object, "aws_iam_policy_document", "", true},
      {Convention::finds_no_object, "template_file", "", true},
      {Convention::finds_no_object, "aws_launch_template", "", false},
      {Convention::role_name, "role", "aws_lambda_function", true},
      {Convention::role_name, "name", "aws_iam_role", true},
      {Convention::role_name, "name", "aws_iam_role_policy", false},
      {Convention::role_name, "name", "", false},
  };
  for (const auto& each : cases) {
    EXPECT_EQ(follows(each.convention, each.name, each.type), each.follows) << each.name << " of " << each.type;
  }
}

TEST(Conventions, KeepTheOrderOfTheirNames) {
  EXPECT_EQ(names_under(Convention::payload, "aws_ssm_parameter"),
            (std::vector<std::string_view>{"value", "insecure_value"}));
  EXPECT_TRUE(names_under(Convention::payload, "aws_vpc").empty());
}

}  // namespace
}  // namespace tfreach
