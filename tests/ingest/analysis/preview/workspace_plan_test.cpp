#include <gmock/gmock.h>

#include "tests/support/edit.hpp"

namespace tfreach::test {
namespace {

TEST(WorkspacePlan, WhatAReplacementLeavesUnknownReachesItsReaders) {
  const std::string reader = "\nresource \"terraform_data\" \"b\" { input = terraform_data.a.id }";
  const TestEdit edit{{R"(resource "terraform_data" "a" { triggers_replace = 1 })" + reader,
                       {{"terraform_data.a", R"({"id": "a-1"})"}, {"terraform_data.b", R"({"id": "b-1"})"}}},
                      R"(resource "terraform_data" "a" { triggers_replace = 2 })" + reader};
  EXPECT_THAT(actions_of(edit.predict()), testing::ElementsAre("replace terraform_data.a", "update terraform_data.b"));
}

}  // namespace
}  // namespace tfreach::test
