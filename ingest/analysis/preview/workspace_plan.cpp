#include "ingest/analysis/preview/workspace_plan.hpp"

#include <algorithm>
#include <set>

#include "ingest/analysis/preview/predicted_moves.hpp"
#include "ingest/analysis/preview/static_failures.hpp"
#include "ingest/analysis/preview/tree_evaluation.hpp"

namespace tfreach::ingest {
namespace {

// Lists the parts of one output that differ. It recurses as deep as the values are, which is limited.
struct OutputComparison {
  const std::string& name;
  Symbols& symbols;
  CheckedEvaluation& checked;
  const Place& place;
  std::vector<PredictedOutput>& changes;

  void compare(const std::string& path, const std::optional<Value>& before, const std::optional<Value>& after) {
    const Difference found = before && after ? difference(symbols, *before, *after, false) : Difference::certain;
    if (found == Difference::none) return;
    if (before && after && before->is_collection() && before->kind() == after->kind() && !before->is(Value::Kind::set))
      return compare_parts(path, *before, *after);
    changes.push_back({name, path,
                       !after   ? Action::destroy
                       : before ? Action::update
                                : Action::create,
                       found == Difference::certain ? std::nullopt : std::optional(Doubt::same_value),
                       checked.source_of(after ? after->deep() : Trace(), place)});
  }

  void compare_parts(const std::string& path, const Value& before, const Value& after) {
    std::set<std::string> keys;
    for (std::size_t index = 0; index < std::max(before.length(), after.length()); ++index) {
      const auto item = [&](const Value& list) {
        return index < list.length() ? std::optional(list.at(index)) : std::nullopt;
      };
      if (before.is_sequence()) {
        compare(with_index(path, static_cast<std::int64_t>(index)), item(before), item(after));
        continue;
      }
      if (index < before.length()) keys.emplace(before.key(index));
      if (index < after.length()) keys.emplace(after.key(index));
    }
    for (const std::string& key : keys) compare(with_name(path, key), before.find(key), after.find(key));
  }
};

// A state leaves out an output that is null.
Value as_in_state(const std::map<std::string, Value, std::less<>>& outputs) {
  Value::Members members(outputs.begin(), outputs.end());
  std::erase_if(members, [](const auto& output) { return output.second.is(Value::Kind::null); });
  return Value::object(std::move(members));
}

}  // namespace

WorkspacePlan::WorkspacePlan(const PlanInputs& inputs) : inputs_(inputs) {
  for (const Instance& instance : inputs.stored.instances)
    existing_.push_back({instance.previous_address.value_or(instance.address), &instance, KeptValues(instance)});
  base_ =
      std::make_unique<TreeEvaluation>(inputs_, inputs.base != nullptr ? *inputs.base : nothing_, existing_, nullptr);
  has_base_ = base_->run();
  base_->instances().settle_left_over();
  if (inputs.stored.has_state) return;
  for (const PlannedObject& object : base_->instances().objects()) {
    if (object.address.kind == NodeKind::resource)
      existing_.push_back({.state_address = object.address, .in_base = &object});
  }
}

WorkspacePlan::~WorkspacePlan() = default;

PredictedPlan WorkspacePlan::predict() {
  if (!has_base_) return {.gaps = base_->checked().plan().gaps};
  bool is_whole = evaluate_edited(/*spreads_pending=*/false);
  // The plan that an edit needs also replaces what is tainted, and shows all that follows from that.
  const std::vector<PredictedInstance>& first = edited_->checked().plan().instances;
  const auto is_replaced_anyway = [](const PredictedInstance& instance) {
    return instance.action == Action::replace && instance.doubt == Doubt::pending_before;
  };
  if (!std::ranges::all_of(first, &PredictedInstance::is_pending) && std::ranges::any_of(first, is_replaced_anyway))
    is_whole = evaluate_edited(/*spreads_pending=*/true);
  PredictedPlan& plan = edited_->checked().plan();
  if (is_whole) add_output_changes(plan);
  if (is_whole) audit_predicted_moves(inputs_, existing_, objects(Tree::edited), plan);
  add_static_failures(inputs_, *base_, *edited_, is_whole, plan);
  applies_ =
      is_whole && std::ranges::all_of(plan.failures, [](const auto& failure) { return failure.doubt.has_value(); });
  // What was pending anyway is told only where the edit needs a plan, which will then show it too.
  if (std::ranges::all_of(plan.instances, &PredictedInstance::is_pending)) plan.instances.clear();
  for (const PlannedObject& object : edited_->instances().objects()) {
    if (object.before != nullptr && object.fate != PlannedObject::Fate::same)
      changed_[object.before->address] = &object;
  }
  return std::move(plan);
}

bool WorkspacePlan::evaluate_edited(bool spreads_pending) {
  edited_ = std::make_unique<TreeEvaluation>(inputs_, inputs_.edited, existing_, base_.get(), spreads_pending);
  const bool is_whole = edited_->run();
  if (is_whole) edited_->instances().settle_left_over();
  return is_whole;
}

void WorkspacePlan::add_output_changes(PredictedPlan& plan) {
  const Value before = as_in_state(base_->outputs());
  const Value after = as_in_state(edited_->outputs());
  std::map<std::string, Place> places;
  for (const Workspace* tree : {inputs_.base, &inputs_.edited}) {
    if (tree == nullptr || tree->configuration.modules.empty()) continue;
    for (const Declaration& block : tree->configuration.modules.front().declarations) {
      if (block.address.kind == NodeKind::output) places[block.address.name] = block.place;
    }
  }
  for (const auto& [name, place] : places) {
    if (!before.find(name) && !after.find(name)) continue;
    OutputComparison{name, inputs_.symbols, edited_->checked(), place, plan.outputs}.compare(
        with_name("outputs", name), before.find(name), after.find(name));
  }
}

std::optional<Value> WorkspacePlan::outputs(Tree tree) const {
  if (!has_base_) return std::nullopt;
  return as_in_state((tree == Tree::edited && applies_ ? edited_ : base_)->outputs());
}

std::optional<Value> WorkspacePlan::new_attribute(const Address& address, const std::string& path) const {
  const auto found = applies_ ? changed_.find(address) : changed_.end();
  if (found == changed_.end()) return std::nullopt;
  const AttributePath steps = parse_attribute_path(path);
  const Value after = attribute_of(*found->second, steps, inputs_.symbols);
  const Value before = attribute_of(*found->second->before, steps, inputs_.symbols);
  return difference(inputs_.symbols, before, after, true) != Difference::none ? std::optional(after) : std::nullopt;
}

std::size_t WorkspacePlan::steps_taken(Tree tree) const {
  const std::unique_ptr<TreeEvaluation>& evaluation = tree == Tree::base ? base_ : edited_;
  return evaluation ? evaluation->checked().steps_taken() : 0;
}

const std::set<std::string>& WorkspacePlan::large_directories() const { return base_->checked().large_directories(); }

const std::deque<PlannedObject>& WorkspacePlan::objects(Tree tree) const {
  static const std::deque<PlannedObject> kNone;
  const std::unique_ptr<TreeEvaluation>& evaluation = tree == Tree::base ? base_ : edited_;
  return evaluation ? evaluation->instances().objects() : kNone;
}

}  // namespace tfreach::ingest
