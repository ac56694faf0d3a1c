#pragma once

#include <deque>
#include <set>
#include <string>
#include <vector>

#include "ingest/analysis/preview/existing_objects.hpp"
#include "ingest/analysis/preview/plan_inputs.hpp"

// A prediction in the form in which a real plan is read, so that the audit of moves serves both.
//
// An object has the arguments that the base tree gives it, and its identifiers. An address wants those that the edited
// tree gives it. A symbol is written as the value that the store has where the base tree puts that symbol, or else as a
// text that no other value has:
//
//   value                           is written as
//   var.zones[0]                    "eu-west-2a", if an object was given that and the store has its zone
//   var.password                    "(symbol 4f0c...)", in both trees
//   the id of an object to come     unknown, with a flow from that object
namespace tfreach::ingest {

struct WrittenPlan {
  Workspace workspace;  // its blocks point into the edited tree
  std::vector<Flow> flows;
  ById<InstanceId, std::string> cloud_ids;
  std::set<std::string, std::less<>> stored_texts;  // the values that the store has too, and so are no secrets
  std::set<std::string> unchecked;  // the addresses at which it is not known whether the object has what is wanted
};

WrittenPlan write_plan(const PlanInputs& inputs, const std::deque<ExistingObject>& existing,
                       const std::deque<PlannedObject>& declared, const PredictedPlan& plan);

}  // namespace tfreach::ingest
