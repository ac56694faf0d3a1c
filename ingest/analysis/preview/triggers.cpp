// `replace_triggered_by`.
#include <algorithm>

#include "ingest/analysis/preview/instance_planning.hpp"
#include "schema/conventions.hpp"

namespace tfreach::ingest {
namespace {

// Unlike an expression, a trigger takes `["a"]` only into a map and `.a` only into an object. Else it never fires.
bool can_follow(const PlannedObject& object, const AttributePath& path, const std::vector<bool>& in_brackets,
                Symbols& symbols) {
  for (std::size_t step = 1; step < path.size(); ++step) {
    if (!std::holds_alternative<std::string>(path[step])) continue;
    const AttributePath outer(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(step));
    const Type type = object.is_untyped() ? attribute_of(object, outer, symbols).type() : Type::unsure();
    const bool is_map = type.is(Type::Kind::map) || follows(Convention::tags, to_string(outer));
    if (in_brackets[step] ? type.is(Type::Kind::object) : is_map) return false;
  }
  return true;
}

// It recurses as deep as the expression is, which the parser limits.
bool reads_each_value(const hcl::Expr& expr) {
  const bool is_value = expr.kind == hcl::ExprKind::attribute && expr.text == "value";
  return (is_value && expr.operands[0].kind == hcl::ExprKind::variable && expr.operands[0].text == "each") ||
         std::ranges::any_of(expr.operands, reads_each_value);
}

}  // namespace

void InstancePlanning::add_triggers(const Planned& planned) {
  for (const hcl::ExprPtr& expr : planned.site.declaration.source->replace_triggered_by) {
    if (reads_each_value(*expr)) {
      tree_.checked.fail({to_string(planned.object.address), FailureReason::invalid_source, std::nullopt,
                          tree_.checked.place_of(*expr, planned.site),
                          "`replace_triggered_by` takes `each.key`, and not `each.value`"});
    }
    const std::optional<Trigger> trigger = read_trigger(*expr, planned);
    if (!trigger) continue;
    const std::vector<const PlannedObject*> others = instances_of(*trigger);
    if (others.empty()) check_is_planned(*trigger, *expr, planned);
    if (planned.object.before == nullptr) continue;
    std::optional<PredictedChange> strongest;
    for (const PlannedObject* other : others) {
      const Difference differs = fires(*trigger, *other);
      if (differs == Difference::none) continue;
      strongest = {{.path = "replace_triggered_by", .forces_replacement = true},
                   differs == Difference::certain ? std::nullopt : std::optional(Doubt::possible_cause),
                   tree_.checked.source_of(other->changed(to_string(trigger->path)), {})};
      if (!strongest->doubt) break;
    }
    if (strongest) planned.object.changes.push_back(std::move(*strongest));
  }
}

std::optional<InstancePlanning::Trigger> InstancePlanning::read_trigger(const hcl::Expr& expr, const Planned& planned) {
  std::vector<std::pair<Value, bool>> steps;
  const hcl::Expr* root = &expr;
  for (; !root->operands.empty(); root = root->operands.data()) {
    if (root->kind == hcl::ExprKind::attribute) steps.emplace_back(Value::string(root->text), false);
    if (root->kind == hcl::ExprKind::index) steps.emplace_back(planned.evaluator.value_of(root->operands[1]), true);
  }
  std::ranges::reverse(steps);
  if (steps.empty()) return std::nullopt;
  Trigger trigger{{planned.scope.path, NodeKind::resource, root->text, steps.front().first.text()}};
  const Declaration* declaration = declaration_of(tree_.workspace, trigger.named);
  if (declaration == nullptr || declaration->source == nullptr) return std::nullopt;
  trigger.is_keyed =
      (declaration->source->count || declaration->source->for_each) && steps.size() > 1 && steps[1].second;
  if (trigger.is_keyed) {
    const PathStep key = step_of(steps[1].first);
    trigger.named.key = std::visit([](const auto& one) { return InstanceKey(one); }, key);
  }
  for (const auto& [step, in_brackets] : std::span(steps).subspan(trigger.is_keyed ? 2 : 1)) {
    trigger.path.push_back(step_of(step));
    trigger.in_brackets.push_back(in_brackets);
  }
  return trigger;
}

std::vector<const PlannedObject*> InstancePlanning::instances_of(const Trigger& trigger) const {
  std::vector<const PlannedObject*> all;
  for (auto at = by_address_.lower_bound(trigger.named); at != by_address_.end(); ++at) {
    const Address& address = at->first;
    if ((trigger.is_keyed ? address : address_in(address.module, address)) != trigger.named) break;
    all.push_back(at->second);
  }
  return all;
}

// A plan fails if it has nothing to say of the instance that a trigger names, not even that it is destroyed.
void InstancePlanning::check_is_planned(const Trigger& trigger, const hcl::Expr& expr, const Planned& planned) {
  const Address block = address_in(trigger.named.module, trigger.named);
  const std::vector<InstanceKey> keys = tree_.existing.keys_of(block);
  if (!trigger.is_keyed || with_unknown_keys_.contains(block) || std::ranges::count(keys, trigger.named.key) > 0)
    return;
  tree_.checked.fail({to_string(planned.object.address), FailureReason::bad_index, std::nullopt,
                      tree_.checked.place_of(expr, planned.site), "replace_triggered_by", planned.of_keys});
}

// A trigger fires if the instance that it names is updated or replaced, and any attribute that it names then differs.
Difference InstancePlanning::fires(const Trigger& trigger, const PlannedObject& other) {
  if (other.before == nullptr || other.fate == PlannedObject::Fate::same) return Difference::none;
  // An update that is certain fires a trigger on the whole instance, even if a replacement is only possible.
  const bool surely_changes = std::ranges::any_of(other.changes, [](const auto& change) { return !change.doubt; });
  const Difference of_instance = surely_changes ? Difference::certain : Difference::possible;
  if (trigger.path.empty()) return of_instance;
  Symbols& symbols = tree_.inputs.symbols;
  if (!can_follow(*other.before, trigger.path, trigger.in_brackets, symbols)) return Difference::none;
  const Value after = attribute_of(other, trigger.path, symbols);
  const std::optional<Certainty> unknown = tree_.checked.influences().unknown(after.deep());
  if (unknown == Certainty::certain) return of_instance;
  const Difference of_value =
      difference(symbols, attribute_of(*other.before, trigger.path, symbols), after, !other.is_untyped());
  return std::min(of_instance, std::max(of_value, unknown ? Difference::possible : Difference::none));
}

}  // namespace tfreach::ingest
