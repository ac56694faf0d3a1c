#include "ingest/analysis/conditions/timing.hpp"

#include <algorithm>

#include "ingest/language/functions/function.hpp"
#include "ingest/workspace/traversal.hpp"

namespace tfreach::ingest {
namespace {

using hcl::ExprKind;

bool is_impure(const hcl::Expr& expr) {
  const Function* function = expr.kind == ExprKind::call ? find_function(expr.text) : nullptr;
  return function != nullptr && function->impure;
}

bool calls_impure(const hcl::Expr& expr) {
  return is_impure(expr) || std::any_of(expr.operands.begin(), expr.operands.end(), calls_impure);
}

bool is_impure_argument(const BlockArgument& argument) {
  return argument.syntax.expr != nullptr && calls_impure(*argument.syntax.expr);
}

}  // namespace

ConditionTimer::ConditionTimer(const Workspace& workspace, const DeclaredGraph& graph)
    : workspace_(workspace), unknowns_(workspace.blocks.size()), may_be_unknown_(workspace.blocks.size()) {
  for (Unknowns& node : unknowns_)
    node.planned = has_input(workspace, Origin::plan) && workspace.complete && !workspace.errored;
  for (InstanceId id{}; id < workspace.instances.size(); ++id) {
    const RecordedInstance& instance = workspace.instances[id];
    Unknowns& node = unknowns_[instance.node];
    node.planned = node.planned || !instance.actions.empty();
    for (const auto& [name, mirror] : workspace.values[id].after_unknown.members()) {
      if (holds_true(mirror)) (mirror.is_true() ? node.attributes : node.partly).insert(name);
    }
  }
  spread_unknowns(graph);
}

// Marks the locals, variables and outputs that may be unknown, as they read something that is. The plan itself says
// what is unknown in a resource.
void ConditionTimer::spread_unknowns(const DeclaredGraph& graph) {
  std::vector<NodeId> pending;
  const auto mark = [&](NodeId node) {
    if (!may_be_unknown_[node]) pending.push_back(node);
    may_be_unknown_[node] = true;
  };
  for (NodeId node{}; node < unknowns_.size(); ++node) {
    const bool is_resource = is_resource_kind(workspace_.blocks[node].address.kind);
    if (is_resource ? timing_of_attribute(node, nullptr) != Timing::plan
                    : workspace_.blocks[node].origin != Origin::source)
      mark(node);
    const Declaration* declaration = workspace_.declaration(node);
    if (declaration != nullptr &&
        std::any_of(declaration->arguments.begin(), declaration->arguments.end(), is_impure_argument))
      mark(node);
  }
  std::vector<std::vector<NodeId>> readers(unknowns_.size());
  for (const Edge& edge : graph.edges()) {
    if (!is_resource_kind(workspace_.blocks[edge.dependent].address.kind))
      readers[edge.dependency].push_back(edge.dependent);
  }
  while (!pending.empty()) {
    const NodeId node = pending.back();
    pending.pop_back();
    for (const NodeId reader : readers[node]) mark(reader);
  }
}

Timing ConditionTimer::timing_of_attribute(NodeId resource, const hcl::Expr* step) const {
  const Unknowns& node = unknowns_[resource];
  if (!node.planned || workspace_.address(resource).kind == NodeKind::ephemeral) return Timing::unsure;
  if (step == nullptr) return node.attributes.empty() && node.partly.empty() ? Timing::plan : Timing::unsure;
  if (node.attributes.contains(step->text)) return Timing::apply;
  return node.partly.contains(step->text) ? Timing::unsure : Timing::plan;
}

Timing ConditionTimer::timing_of_traversal(const hcl::Expr& expr, NodeId owner) const {
  const Traversal traversal(expr);
  const auto attribute_from = [&](std::size_t first) -> const hcl::Expr* {
    for (std::size_t i = first; i < traversal.steps.size(); ++i) {
      if (traversal.steps[i]->kind == ExprKind::attribute) return traversal.steps[i];
    }
    return nullptr;
  };
  if (traversal.root->text == "self") return timing_of_attribute(owner, attribute_from(0));
  if (traversal.root->text == "each")
    return attribute_from(0) && attribute_from(0)->text == "key" ? Timing::plan : Timing::unsure;
  const std::optional<Reference> reference = traversal.reference();
  if (!reference) return Timing::plan;
  const Address& subject = reference->subject;
  if (subject.kind == NodeKind::module) return Timing::unsure;
  const auto node = workspace_.find_node({workspace_.address(owner).module, subject.kind, subject.type, subject.name});
  if (!node) return Timing::plan;  // a `for` variable, whose collection is judged by itself
  if (!is_resource_kind(subject.kind)) return may_be_unknown_[*node] ? Timing::unsure : Timing::plan;
  return timing_of_attribute(*node, attribute_from(traversal.root->text == subject.type ? 1 : 2));
}

Timing ConditionTimer::timing_of(const hcl::Expr& condition, NodeId owner) const {
  const Traversal traversal(condition);
  Timing timing = is_impure(*traversal.root) ? Timing::apply : Timing::plan;
  if (traversal.root->kind == ExprKind::variable) timing = timing_of_traversal(condition, owner);
  for (const hcl::Expr& operand : traversal.root->operands) timing = std::max(timing, timing_of(operand, owner));
  for (const hcl::Expr* step : traversal.steps) {
    if (step->kind == ExprKind::index) timing = std::max(timing, timing_of(step->operands[1], owner));
  }
  return timing;
}

}  // namespace tfreach::ingest
