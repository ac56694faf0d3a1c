#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "ingest/analysis/preview/existing_objects.hpp"
#include "ingest/analysis/preview/plan_inputs.hpp"

namespace tfreach::ingest {

class TreeEvaluation;

// One workspace under an edit. Both trees are evaluated over the same stored objects: first the base, and then the
// edited one, in which each instance is compared with its former self as soon as it has been evaluated. So what a
// replacement leaves unknown reaches the blocks that come after it, as in a plan.
class WorkspacePlan {
 public:
  explicit WorkspacePlan(const PlanInputs& inputs);  // evaluates the base tree
  ~WorkspacePlan();

  // Evaluates the edited tree. Until then, or if its plan surely fails, the workspace stays as it is for its readers.
  PredictedPlan predict();

  // An object of the root outputs after the apply. Nothing if evaluation did not get that far.
  std::optional<Value> outputs(Tree tree) const;
  // An attribute after the apply, of the object that the base tree has at this address. Nothing if it stays the same.
  std::optional<Value> new_attribute(const Address& address, const std::string& path) const;

  // The instances of a tree, for what else needs their values. Those of the edited tree come with `predict`.
  const std::deque<PlannedObject>& objects(Tree tree) const;
  const PlanInputs& inputs() const { return inputs_; }

  std::size_t steps_taken(Tree tree) const;
  // The directories that the base tree reads, and that have too many files for all to be compared.
  const std::set<std::string>& large_directories() const;

 private:
  bool evaluate_edited(bool spreads_pending);  // returns false past the evaluation limit
  void add_output_changes(PredictedPlan& plan);

  PlanInputs inputs_;
  Workspace nothing_;  // the base of a workspace that the edit adds
  std::deque<ExistingObject> existing_;
  std::unique_ptr<TreeEvaluation> base_;
  std::unique_ptr<TreeEvaluation> edited_;
  bool has_base_ = false;
  bool applies_ = false;
  std::map<Address, const PlannedObject*> changed_;  // by their addresses in the base tree
};

}  // namespace tfreach::ingest
