#include "ingest/analysis/preview/tree_evaluation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "ingest/analysis/preview/bodies.hpp"
#include "ingest/analysis/preview/root_variables.hpp"
#include "ingest/language/evaluation/constraint.hpp"
#include "ingest/language/evaluation/naming.hpp"
#include "ingest/language/hcl/lookup.hpp"

namespace tfreach::ingest {

TreeEvaluation::TreeEvaluation(const PlanInputs& inputs, const Workspace& workspace,
                               std::deque<ExistingObject>& existing, const TreeEvaluation* base, bool spreads_pending)
    : inputs_(inputs),
      workspace_(workspace),
      base_(base),
      graph_(workspace),
      checked_(inputs, workspace, base != nullptr ? &base->checked_ : nullptr),
      existing_(existing, workspace.configuration),
      keys_(checked_, existing_, base != nullptr ? &base->keys_ : nullptr),
      instances_({inputs, workspace, graph_, checked_, existing_, keys_, spreads_pending},
                 base != nullptr ? &base->instances_ : nullptr),
      scopes_(workspace.configuration.modules.size()) {}

bool TreeEvaluation::run() {
  if (scopes_.empty()) return true;
  root_.directory = workspace_.configuration.modules[0].directory;
  scopes_[0].push_back(&root_);
  by_path_[{}] = &root_;
  for (const NodeId node : order()) {
    const Declaration* declaration = workspace_.declaration(node);
    if (declaration == nullptr || declaration->source == nullptr) continue;
    try {
      for (Scope* scope : scopes_[workspace_.blocks[node].module]) evaluate_block(node, *scope);
      instances_.note_lost_instances(node);
    } catch (const TooMuchWork&) {
      checked_.add_gap("evaluation-limit", fmt::format("{}:{}: {} is past the evaluation limit, so the rest of this "
                                                       "workspace is not predicted. Plan it",
                                                       declaration->place.file, declaration->place.line,
                                                       to_string(workspace_.address(node))));
      return false;
    }
  }
  return true;
}

// Where a module is not installed, any of its outputs may read any input. So its call waits for all of those.
std::vector<NodeId> TreeEvaluation::order() const {
  Digraph waits = graph_.digraph();
  for (NodeId node{}; node < workspace_.blocks.size(); ++node) {
    const Address& address = workspace_.address(node);
    if (address.kind != NodeKind::variable || address.module.empty() || workspace_.declaration(node) != nullptr)
      continue;
    const NodeId call = workspace_.find_node(call_of_module(address.module)).value();
    for (const Vertex read : graph_.digraph()[node]) {
      if (read != call) waits[call].push_back(read);
    }
  }
  const Components components = strong_components(waits);
  std::vector<NodeId> nodes(waits.size());
  std::iota(nodes.begin(), nodes.end(), NodeId());
  std::ranges::stable_sort(nodes, {}, [&](NodeId node) { return components.of[node]; });
  return nodes;
}

void TreeEvaluation::evaluate_block(NodeId node, Scope& scope) {
  const Declaration& declaration = *workspace_.declaration(node);
  const Site site{address_in(scope.path, declaration.address), declaration};
  const BlockSource& source = *declaration.source;
  const NodeKind kind = declaration.address.kind;
  if (kind == NodeKind::module) return expand_module(node, site, scope);
  if (kind == NodeKind::variable) return define_variable(site, scope);
  if (kind == NodeKind::provider) return instances_.configure_provider(node, site, scope);
  if (kind == NodeKind::resource || kind == NodeKind::data || kind == NodeKind::ephemeral)
    return instances_.plan_block(node, site, scope);
  if ((kind != NodeKind::local && kind != NodeKind::output) || !source.value) return;
  Evaluator evaluator(checked_.context(), scope);
  checked_.check_conditions(evaluator, site);
  Value value = checked_.value_of(*source.value, evaluator, site);
  if (source.type) value = constrained(value, *source.type, site, evaluator);
  value = checked_.with_edit(value, in_base(scope, site), source.value.get(), site);
  if (kind == NodeKind::output && scope.caller != nullptr) value = checked_.with_mark(value, site);
  if (kind == NodeKind::output && scope.caller == nullptr && !declaration.sensitive)
    checked_.check_is_unmarked(value.deep(), site, "value");
  (kind == NodeKind::local ? scope.values[to_string(declaration.address)] : scope.outputs[declaration.address.name]) =
      std::move(value);
}

const Scope* TreeEvaluation::in_base(const Scope& scope) const {
  if (base_ == nullptr) return nullptr;
  const auto found = base_->by_path_.find(scope.path);
  return found != base_->by_path_.end() ? found->second : nullptr;
}

const Value* TreeEvaluation::in_base(const Scope& scope, const Site& site) const {
  const Scope* former = in_base(scope);
  if (former == nullptr) return nullptr;
  if (site.address.kind == NodeKind::output) {
    const auto output = former->outputs.find(site.address.name);
    return output != former->outputs.end() ? &output->second : nullptr;
  }
  const auto found = former->values.find(to_string(site.declaration.address));
  return found != former->values.end() ? &found->second : nullptr;
}

void TreeEvaluation::define_variable(const Site& site, Scope& scope) {
  const BlockSource& source = *site.declaration.source;
  Evaluator evaluator(checked_.context(), scope);
  const Value* before = in_base(scope, site);
  std::optional<Value> value = given_value(site, scope);
  const bool takes_default = !value || (!source.nullable && value->is(Value::Kind::null));
  if (takes_default && source.value) {
    const Value fallback = checked_.value_of(*source.value, evaluator, site);
    value = checked_.with_edit(fallback.with(value ? value->deep() : Trace()), before, source.value.get(), site);
  } else if (takes_default) {
    if (value && !checked_.influences().unknown(value->deep())) {
      checked_.fail({to_string(site.address), FailureReason::invalid_value, std::nullopt, site.declaration.place,
                     "nullable", checked_.source_of(value->deep(), {})});
    }
    value = inputs_.symbols.make({.fingerprint = fingerprint_of(to_string(site.address))});
  }
  if (source.type)
    value = checked_.with_edit(constrained(*value, *source.type, site, evaluator), before, nullptr, site);
  scope.values[to_string(site.declaration.address)] = checked_.with_mark(*value, site);
  checked_.check_conditions(evaluator, site);
}

// Nothing where the caller leaves it to the default.
std::optional<Value> TreeEvaluation::given_value(const Site& site, Scope& scope) {
  const Value* before = in_base(scope, site);
  if (scope.caller == nullptr)
    return root_variable(site, {inputs_, workspace_, base_ != nullptr ? Tree::edited : Tree::base, checked_}, before);
  const Site& call = calls_.at(&scope);
  const hcl::ExprPtr input = hcl::find_attribute(call.declaration.source->body, site.address.name);
  if (input == nullptr) return std::nullopt;
  Evaluator evaluator(checked_.context(), *scope.caller, scope.repetition);
  const Value value = checked_.value_of(*input, evaluator, call);
  // What is given is compared before its conversion, so only an edited line says that it is the cause.
  return checked_.edit_within(*input, call) ? checked_.with_edit(value, before, input.get(), call) : value;
}

Value TreeEvaluation::constrained(const Value& value, const hcl::Expr& type, const Site& site, Evaluator& constants) {
  EvaluationContext& context = checked_.context();
  Value result = constrain(value, type, constants, context);
  const bool may_not_fit = !result.type().is_sure() || result.identity() == value.identity();
  if (may_not_fit && !can_convert(value, type, constants, context) && !checked_.influences().unknown(value.deep())) {
    checked_.fail({to_string(site.address), FailureReason::invalid_value, std::nullopt, site.declaration.place, "type",
                   checked_.source_of(value.deep(), {})});
  }
  // The defaults of `optional` go into an opaque value unseen, so it is another value if they are other defaults.
  if (result.is(Value::Kind::opaque) && has_default(type))
    result = Value::opaque(result.bare().deep(), result.type(), result.known()).with(result.added_causes());
  return result.is_concrete() ? result : inputs_.symbols.named(result, fingerprint_of(type), {&value, 1});
}

void TreeEvaluation::expand_module(NodeId node, const Site& site, Scope& scope) {
  const BlockInstances instances = keys_.of(site, scope);
  const std::string& name = site.address.name;
  const auto& children = workspace_.configuration.modules[workspace_.blocks[node].module].children;
  const auto child = children.find(name);
  if (child == children.end()) return stand_in_for_module(site, scope, instances);
  if (!instances.are_known && instances.all.empty()) {
    scope.values["module." + name] = inputs_.symbols.named(unsure_of({&instances.value, 1}), fingerprint_of(name));
    return;
  }
  CallInstances& call = scope.calls[name];
  call.repetition = instances.repetition;
  for (const auto& [key, bindings] : instances.all) {
    auto inner = std::make_unique<Scope>(Scope{scope.path, &scope, bindings});
    inner->directory = workspace_.configuration.modules[child->second].directory;
    inner->path.push_back({name, key});
    Address address = site.address;
    address.key = key;
    calls_.emplace(inner.get(), Site{std::move(address), site.declaration});
    by_path_[inner->path] = inner.get();
    scopes_[child->second].push_back(inner.get());
    call.instances[key] = std::move(inner);
  }
}

// Stands in for a module that is not installed. Its outputs are a function of its source, its version and its inputs,
// so nothing in it changes while those stay the same.
void TreeEvaluation::stand_in_for_module(const Site& site, Scope& scope, const BlockInstances& instances) {
  Fingerprint module = 0;
  for (const BlockArgument& argument : site.declaration.arguments) {
    const bool names_module = argument.name == "source" || argument.name == "version";
    if (names_module && argument.syntax.expr != nullptr) module += fingerprint_of(*argument.syntax.expr);
  }
  std::vector<Value> operands{instances.value};
  for (const auto& [key, bindings] : instances.all) {
    Evaluator evaluator(checked_.context(), scope, bindings);
    operands.push_back(evaluate_body(site, {}, evaluator, checked_).arguments);
  }
  const Value outputs = inputs_.symbols.named(unsure_of(operands), module, operands);
  scope.values["module." + site.address.name] = outputs;
  const Fingerprint call = combined(inputs_.symbols.fingerprint(outputs), fingerprint_of(to_string(site.address)));
  missing_modules_.insert(call);
  if (base_ != nullptr && (!base_->missing_modules_.contains(call) || checked_.influences().unknown(outputs.deep()))) {
    checked_.add_gap(
        "module-not-installed",
        fmt::format("{}:{}: the edit reaches {}, whose module is not installed, so what changes in it is "
                    "not known. Run `tfreach-export --modules` in both trees",
                    site.declaration.place.file, site.declaration.place.line, to_string(without_keys(site.address))));
  }
}

}  // namespace tfreach::ingest
