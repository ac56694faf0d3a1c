#pragma once

#include <map>
#include <string>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "ingest/analysis/preview/instance_planning.hpp"

namespace tfreach::ingest {

// Evaluates one tree of a workspace, block by block in the order of dependence, over the objects that exist.
class TreeEvaluation {
 public:
  // `base` has been run, and is null for the base tree itself.
  TreeEvaluation(const PlanInputs& inputs, const Workspace& workspace, std::deque<ExistingObject>& existing,
                 const TreeEvaluation* base, bool spreads_pending = false);

  // Returns false if it went past the evaluation limit, which is then a gap.
  bool run();

  const std::map<std::string, Value, std::less<>>& outputs() const { return root_.outputs; }
  const DeclaredGraph& graph() const { return graph_; }
  CheckedEvaluation& checked() { return checked_; }
  InstancePlanning& instances() { return instances_; }

 private:
  std::vector<NodeId> order() const;
  void evaluate_block(NodeId node, Scope& scope);
  const Scope* in_base(const Scope& scope) const;
  const Value* in_base(const Scope& scope, const Site& site) const;
  void define_variable(const Site& site, Scope& scope);
  std::optional<Value> given_value(const Site& site, Scope& scope);
  Value constrained(const Value& value, const hcl::Expr& type, const Site& site, Evaluator& constants);
  void expand_module(NodeId node, const Site& site, Scope& scope);
  void stand_in_for_module(const Site& site, Scope& scope, const BlockInstances& instances);

  const PlanInputs& inputs_;
  const Workspace& workspace_;
  const TreeEvaluation* base_;
  DeclaredGraph graph_;
  CheckedEvaluation checked_;
  PlacedObjects existing_;
  InstanceKeys keys_;
  InstancePlanning instances_;
  Scope root_;
  std::vector<std::vector<Scope*>> scopes_;  // by module
  std::map<ModulePath, const Scope*> by_path_;
  std::map<const Scope*, Site> calls_;
  std::set<Fingerprint> missing_modules_;  // of each call whose module is not installed, with its inputs
};

}  // namespace tfreach::ingest
