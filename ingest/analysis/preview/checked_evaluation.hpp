#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>

#include "ingest/analysis/preview/edited_lines.hpp"
#include "ingest/analysis/preview/plan_inputs.hpp"
#include "ingest/language/evaluation/evaluator.hpp"

namespace tfreach::ingest {

// The block, or the instance of it, whose expressions are being evaluated.
struct Site {
  Address address;
  const Declaration& declaration;
};

// Evaluates the expressions of one tree, and notes what would fail a plan and which edits a value comes from.
//
// A failure counts only if the base tree does not have it too. The base was applied, so a failure there shows a limit
// of what is known here, such as a variable that really has another value than its default.
class CheckedEvaluation {
 public:
  // `base` is that of the base tree, and null for the base tree itself.
  CheckedEvaluation(const PlanInputs& inputs, const Workspace& workspace, const CheckedEvaluation* base);

  EvaluationContext& context() { return context_; }
  std::size_t steps_taken() const;
  InfluenceReader& influences() { return reader_; }
  PredictedPlan& plan() { return plan_; }

  // Never returns an error value. An expression that fails is noted as a failure, and gives a symbol.
  Value value_of(const hcl::Expr& expr, Evaluator& evaluator, const Site& site);
  void check_conditions(Evaluator& evaluator, const Site& site);

  // The value of a variable or an output, with the mark that its declaration gives it.
  Value with_mark(const Value& value, const Site& site);
  void check_is_unmarked(Trace trace, const Site& site, const std::string& what);

  Trace edit_at(const Place& place);
  Trace edit_within(const hcl::Expr& expr, const Site& site);  // empty if no line of it is new
  // The value of a variable, a local or an output, with the edit that gives it another value than `before`.
  Value with_edit(const Value& value, const Value* before, const hcl::Expr* expr, const Site& site);
  ChangeSource source_of(Trace trace, const Place& otherwise);
  // The content of a file or a directory that evaluation cannot use as a value, and the edit that changes it.
  WatchedFile watch_file(const Value& path);
  const std::set<std::string>& large_directories() const { return large_directories_; }  // those watched only in part

  Place place_of(const hcl::Expr& expr, const Site& site) const;
  // `expr` tells this failure from others of its kind, wherever its block has moved.
  void fail(PredictedFailure failure, const hcl::Expr* expr = nullptr);
  void add_gap(const std::string& code, const std::string& message);

 private:
  void fail_expression(const hcl::Expr& whole, const hcl::Expr& fault, Trace trace, const Site& site);
  void note_unread_files(const hcl::Expr& expr, const Site& site);

  const PlanInputs& inputs_;
  const CheckedEvaluation* base_;
  EvaluationContext context_;
  InfluenceReader reader_;
  std::optional<EditedLines> lines_;
  std::map<const hcl::Expr*, std::optional<Place>> edits_;
  std::map<const hcl::Expr*, Trace> marks_;
  std::map<std::string, std::pair<Fingerprint, std::optional<Place>>> watched_;  // by path
  std::set<std::string> large_directories_;
  PredictedPlan plan_;
  std::set<std::pair<FailureReason, std::string>> failed_addresses_;
  std::set<std::pair<FailureReason, Fingerprint>> failed_expressions_;
  std::set<std::tuple<FailureReason, std::string, int>> failed_lines_;
  std::set<const ConditionBlock*> open_conditions_;
  std::set<std::string> gap_messages_;
};

}  // namespace tfreach::ingest
