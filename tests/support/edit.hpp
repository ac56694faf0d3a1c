#pragma once

#include <map>
#include <string>
#include <vector>

#include "schema/prediction.hpp"
#include "tests/support/workspace.hpp"

namespace tfreach::test {

// An edit of one workspace that reads no other, through the real readers:
//
//   const TestEdit edit{{R"(resource "terraform_data" "a" { input = 1 })", {{"terraform_data.a", R"({"id": "x"})"}}},
//                       R"(resource "terraform_data" "a" { input = 2 })"};
//   EXPECT_THAT(actions_of(edit.predict()), ElementsAre("update terraform_data.a"));
struct TestEdit {
  TestWorkspace base;                        // without objects, the store has no state
  std::string hcl;                           // the edited main.tf
  std::map<std::string, std::string> files;  // the others that the edit writes; an empty text deletes one
  std::string stored_from;                   // the main.tf that the store has, if that is older than the base

  PredictedPlan predict() const;
};

// Sorted lines of the form `ACTION ADDRESS`, each followed by `from ADDRESS`, `importing` and its doubt, if it has any.
std::vector<std::string> actions_of(const PredictedPlan& plan);

// Sorted lines of the form `FILE:LINE REASON DETAIL`, each followed by its doubt in parentheses, if it has one.
std::vector<std::string> failures_of(const PredictedPlan& plan);

}  // namespace tfreach::test
