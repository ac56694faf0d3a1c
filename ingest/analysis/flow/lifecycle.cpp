#include "ingest/analysis/flow/lifecycle.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "ingest/analysis/flow/expansion.hpp"

namespace tfreach::ingest {
namespace {

// Whether it takes the type of a value to tell if an entry of `replace_triggered_by` works. Terraform never fires one
// that writes `.key` for a map or `["key"]` for an object, and no export tells a map from an object. A provider's
// schema has only maps and lists of blocks, so there `tags["key"]` and `rule[0].name` are known to work.
bool depends_on_type(const hcl::Expr& trigger) {
  std::vector<const hcl::Expr*> steps;
  for (const hcl::Expr* step = &trigger; !step->operands.empty(); step = step->operands.data())
    steps.insert(steps.begin(), step);
  if (steps.empty()) return false;
  const bool untyped = steps.front()->operands.front().text == "terraform_data";
  const auto is_name = [](const hcl::Expr* step) { return step->kind == hcl::ExprKind::attribute; };
  auto step = std::find_if(steps.begin() + 1, steps.end(), is_name);  // the first names the resource
  while (step != steps.end() && ++step != steps.end()) {
    const bool is_position = !is_name(*step) && (*step)->operands.back().kind == hcl::ExprKind::number;
    if (untyped ? !is_position : is_name(*step) && is_name(step[-1])) return true;
  }
  return false;
}

void add_invocations(const Workspace& workspace, InstanceId instance, const ActionTrigger& trigger,
                     const Value& condition, const Dialect& dialect, FlowSink& sink) {
  const std::optional<bool> holds = truth_of(condition);
  const Trace read = condition.deep();
  if (holds == false && !read) return;
  // A condition that reads an object may come out otherwise after the change.
  const Evidence evidence = holds == true && !read ? Evidence::evaluated : Evidence::mentioned;
  const ModulePath& module = workspace.address(workspace.instances[instance].node).module;
  for (const std::string& event : trigger.events) {
    sink.add(instance, event, FlowKind::action_condition, dialect.late_actions.unless_present(read));
    for (const Address& action : trigger.actions) {
      const std::optional<NodeId> node = workspace.find_node(address_in(module, action));
      if (node) sink.add(*node, event, FlowKind::invoke, sink.any_change({&instance, 1}), evidence);
    }
  }
}

}  // namespace

void add_trigger_flows(InstanceId instance, const BlockSource& source, Evaluator& evaluator, FlowSink& sink,
                       Unaccounted& unaccounted) {
  for (const hcl::ExprPtr& trigger : source.replace_triggered_by) {
    const Trace trace = evaluator.value_of(*trigger).deep();
    sink.add(instance, "replace_triggered_by", FlowKind::trigger, trace,
             depends_on_type(*trigger) ? Evidence::mentioned : Evidence::evaluated);
    if (trace.unresolved()) unaccounted.arguments.push_back({instance, "replace_triggered_by"});
  }
}

void add_action_flows(const Workspace& workspace, NodeId resource, std::span<Scope* const> scopes,
                      EvaluationContext& context, FlowSink& sink) {
  const BlockSource& source = *workspace.declaration(resource)->source;
  if (source.action_triggers.empty()) return;
  for (Scope* scope : scopes) {
    Evaluator outside(context, *scope);
    const Expansion expansion(source, outside);
    for (const InstanceId instance : workspace.instances_of(resource, scope->path)) {
      Evaluator evaluator(context, *scope, expansion.bindings(workspace.instances[instance].address.key));
      for (const ActionTrigger& trigger : source.action_triggers) {
        const Value condition = trigger.condition ? evaluator.value_of(*trigger.condition) : Value::boolean(true);
        add_invocations(workspace, instance, trigger, condition, context.dialect, sink);
      }
    }
  }
}

bool has_computed_prevent_destroy(const Workspace& workspace) {
  return std::any_of(workspace.blocks.begin(), workspace.blocks.end(), [](const Block& block) {
    return block.declaration != nullptr && block.declaration->source &&
           block.declaration->source->computed_prevent_destroy;
  });
}

bool evaluate_prevent_destroy(const Workspace& workspace, NodeId resource, std::span<Scope* const> scopes,
                              EvaluationContext& context, FlowSink& sink) {
  const hcl::ExprPtr& expr = workspace.declaration(resource)->source->computed_prevent_destroy;
  if (!expr || scopes.empty()) return false;
  std::vector<std::optional<bool>> protects;
  for (Scope* scope : scopes) {
    const Value value = Evaluator(context, *scope).value_of(*expr);
    protects.push_back(value.is(Value::Kind::null) ? false : truth_of(value));
  }
  if (std::all_of(protects.begin(), protects.end(), [](std::optional<bool> one) { return one == true; })) return true;
  for (std::size_t i = 0; i < scopes.size(); ++i) {
    if (protects[i] == false) continue;
    for (const InstanceId instance : workspace.instances_of(resource, scopes[i]->path)) {
      sink.add(resource, "prevent_destroy", FlowKind::prevent_destroy, sink.any_change({&instance, 1}),
               protects[i].has_value() ? Evidence::evaluated : Evidence::mentioned);
    }
  }
  return false;
}

}  // namespace tfreach::ingest
