#include "preview/limits.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>

#include "preview/prediction.hpp"
#include "schema/error.hpp"
#include "tests/support/temporary_folder.hpp"
#include "tests/support/test_store.hpp"

namespace tfreach::preview {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kTenThousandSteps =
    "[for a in [0,1,2,3,4,5,6,7,8,9] : [for b in [0,1,2,3,4,5,6,7,8,9] : "
    "[for c in [0,1,2,3,4,5,6,7,8,9] : a + b + c + a + b + c]]]";

// An edit that adds three root modules, each well within the limits of one workspace.
class PreviewLimits : public testing::Test {
 protected:
  PreviewLimits() { std::filesystem::create_directory(request.from); }

  void add_to_each(const std::string& file, const std::string& text) const {
    for (const char* root : {"a", "b", "c"}) {
      const std::filesystem::path directory = std::filesystem::path(request.checkout) / root;
      std::filesystem::create_directories(directory);
      std::ofstream(directory / "provider.tf") << "provider \"aws\" {}\nvariable \"v\" { default = 1 }";
      std::ofstream(directory / file) << text;
    }
  }

  // The codes of each workspace's gaps, or else the refusal.
  std::vector<std::string> outcome() const {
    query::Session session(store.path(), std::nullopt);
    try {
      std::vector<std::string> gaps;
      for (const PredictedPlan& plan : predict(session, request).plans)
        gaps.push_back(plan.gaps.empty() ? "" : plan.gaps.front().code);
      return gaps;
    } catch (const Error& error) {
      EXPECT_EQ(error.code(), ErrorCode::limit);
      return {error.what()};
    }
  }

  test::TemporaryFolder folder;
  test::TestStore store;
  Request request{folder.path() / "edited", folder.path() / "base"};
};

TEST_F(PreviewLimits, RefusesTooManyFilesBytesOrWorkspaces) {
  add_to_each("main.tf", '#' + std::string(1000, '-'));
  EXPECT_THAT(outcome(), ElementsAre("", "", ""));
  request.limits = {.files = 8};
  EXPECT_THAT(outcome(), ElementsAre(HasSubstr("limit of 8 files")));
  request.limits = {.bytes = 2500};
  EXPECT_THAT(outcome(), ElementsAre(HasSubstr("limit of 2500 bytes")));
  request.limits = {.unstored_workspaces = 2};
  EXPECT_THAT(outcome(), ElementsAre(HasSubstr("limit of 2 workspaces")));
}

TEST_F(PreviewLimits, CountsTheStepsOfVarFilesAndUnitsAsReading) {
  request.limits.reading_steps = 5000;
  add_to_each("main.tf", "");
  EXPECT_THAT(outcome(), ElementsAre("", "", ""));
  add_to_each("terraform.tfvars", fmt::format("v = {}", kTenThousandSteps));
  EXPECT_THAT(outcome(), ElementsAre(HasSubstr("steps of reading")));
  add_to_each("terraform.tfvars", "");
  add_to_each("terragrunt.hcl", fmt::format("locals {{\n v = {}\n}}", kTenThousandSteps));
  EXPECT_THAT(outcome(), ElementsAre(HasSubstr("steps of reading")));
}

TEST_F(PreviewLimits, RefusesARootWithTooManyEnvironmentsBeforeItComparesThem) {
  request.limits.reading_steps = 10'000;
  for (int number = 0; number < 100; ++number) add_to_each(fmt::format("e{}.tfvars", number), "v = 1");
  EXPECT_THAT(outcome(), ElementsAre(HasSubstr("steps of reading")));
}

TEST_F(PreviewLimits, CountsEachCallOfAModuleThatIsReadOnce) {
  request.limits.reading_steps = 10'000;
  std::filesystem::create_directories(request.checkout + "/m");
  std::ofstream(request.checkout + "/m/main.tf") << "variable \"a\" { default = 1 }";
  std::string calls;
  for (int number = 0; number < 20; ++number) calls += fmt::format("module \"m{}\" {{ source = \"../m\" }}\n", number);
  add_to_each("main.tf", calls);
  EXPECT_THAT(outcome(), ElementsAre(HasSubstr("steps of reading")));
}

TEST_F(PreviewLimits, PassesOverTheWorkspacesAfterTooManySteps) {
  request.limits.evaluation_steps = 1000;
  add_to_each("main.tf", fmt::format("output \"a\" {{ value = {} }}", kTenThousandSteps));
  EXPECT_THAT(outcome(), ElementsAre("", "evaluation-limit", "evaluation-limit"));
}

TEST_F(PreviewLimits, PassesOverTheWorkspacesAfterTooManyInstances) {
  request.limits.instances = 15;
  add_to_each("main.tf", R"(resource "terraform_data" "a" { count = 10 })");
  EXPECT_THAT(outcome(), ElementsAre("", "", "evaluation-limit"));
}

}  // namespace
}  // namespace tfreach::preview
