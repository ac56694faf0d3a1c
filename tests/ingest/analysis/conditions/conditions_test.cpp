#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/support/workspace.hpp"

namespace tfreach::ingest {
namespace {

using Lines = std::vector<std::string>;

// `KIND STATUS PHASE: EXPRESSION: MESSAGE`, with a dash for what is not known.
Lines conditions_of(const test::TestWorkspace& input) {
  Lines lines;
  for (const Condition& one : input.snapshot().conditions) {
    lines.push_back(fmt::format("{} {} {}: {}: {}", enum_name(one.kind), one.status ? enum_name(*one.status) : "-",
                                one.decided ? enum_name(*one.decided) : "-", one.expression, one.error_message));
  }
  return lines;
}

std::string result(std::string_view status, std::string_view problems = "") {
  return fmt::format(
      R"([{{"instances": [{{"address": {{"to_display": "a_b.c"}}, "status": "{}", "problems": [{}]}}]}}])", status,
      problems);
}

const test::Object kCreated{.address = "a_b.c",
                            .values = "null",
                            .actions = R"(["create"])",
                            .after = "{}",
                            .after_unknown = R"({"id": true})"};

TEST(Conditions, ShareOutOneResultByItsMessage) {
  const std::string hcl = R"(resource "a_b" "c" {
    lifecycle {
      precondition {
        condition     = path.root != ""
        error_message = "No root."
      }
      postcondition {
        condition     = self.id != ""
        error_message = "No id."
      }
    }
  })";
  struct Case {
    std::string checks;
    std::string before;
    std::string after;
  };
  const Case cases[] = {
      {"[]", "- plan", "- apply"},
      {result("pass"), "pass plan", "pass plan"},
      {result("unknown"), "unknown plan", "unknown apply"},
      {result("error"), "ambiguous plan", "ambiguous apply"},
      {result("fail"), "ambiguous plan", "ambiguous apply"},
      {result("fail", R"({"message": "No root."})"), "fail plan", "unknown apply"},
      {result("fail", R"({"message": "No id."})"), "pass plan", "fail plan"},
  };
  for (const Case& one : cases) {
    EXPECT_EQ(conditions_of({.hcl = hcl, .objects = {kCreated}, .checks = one.checks}),
              (Lines{"precondition " + one.before + R"(: path.root != "": No root.)",
                     "postcondition " + one.after + R"(: self.id != "": No id.)"}))
        << one.checks;
  }
}

TEST(Conditions, WaitForApplyIfTheyCallAnImpureFunction) {
  for (const std::string_view function : {"timestamp", "core::timestamp"}) {
    const std::string condition = fmt::format(R"({}() != "")", function);
    EXPECT_EQ(conditions_of({fmt::format("check \"c\" {{\nassert {{\ncondition = {}\nerror_message = \"No.\"\n}}\n}}",
                                         condition)}),
              Lines{"assert - apply: " + condition + ": No."});
  }
}

TEST(Conditions, WithoutSourceKeepOnlyTheProseOfAMessage) {
  EXPECT_EQ(
      conditions_of({.objects = {kCreated}, .checks = result("fail", R"({"message": "Bad size m5.large here."})")}),
      Lines{"unknown fail plan: : Bad size *** here."});
}

TEST(Conditions, HideTheLiteralsThatASecretIsTestedAgainst) {
  const auto validation = [](std::string_view sensitive, std::string_view message) {
    return conditions_of(
        {fmt::format("variable \"v\" {{\n sensitive = {}\n validation {{\n"
                     " condition = var.v != \"plum\"\n error_message = \"{}\"\n}}\n}}",
                     sensitive, message)});
  };
  EXPECT_EQ(validation("false", "Not plum."), Lines{R"(validation - plan: var.v != "plum": Not plum.)"});
  EXPECT_EQ(validation("true", "Too weak."), Lines{R"(validation - plan: var.v != "***": Too weak.)"});
  EXPECT_EQ(validation("true", "Not plum."), Lines{R"(validation - plan: var.v != "***": ***)"});
}

}  // namespace
}  // namespace tfreach::ingest
