#include "ingest/analysis/flow/module_scopes.hpp"

#include <algorithm>
#include <memory>

#include "ingest/analysis/flow/given_values.hpp"
#include "ingest/language/conversion.hpp"
#include "ingest/language/evaluation/constraint.hpp"
#include "ingest/language/hcl/lookup.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kStepsPerModuleInstance = 20;

std::string name_of_call(const ModulePath& caller, const std::string& name) { return to_string(caller) + '/' + name; }

// What the arguments of a `terraform_data` say of its attributes. Its `output` is a copy of its `input`.
Value copied_arguments(const BlockSource& source, Evaluator evaluator) {
  Value::Members members;
  for (const hcl::Attribute& attribute : source.body.attributes) {
    const Value value = evaluator.value_of(*attribute.expr);
    members.emplace_back(attribute.name, value);
    if (attribute.name == "input") members.emplace_back("output", value);
  }
  return Value::object(std::move(members));
}

}  // namespace

Typing typing_of(const Address& resource) {
  if (resource.type == "terraform_data") return Typing::terraform_data;
  return resource.type == "terraform_remote_state" ? Typing::remote_state : Typing::schema;
}

ModuleScopes::ModuleScopes(const Workspace& workspace, const DeclaredGraph& graph, TraceArena& traces,
                           UnknownCall unknown_call)
    : workspace_(workspace),
      graph_(graph),
      traces_(traces),
      unknown_call_(unknown_call),
      has_actions_(std::ranges::any_of(workspace.blocks,
                                       [](const Block& block) { return block.address.kind == NodeKind::action; })),
      context_{.unresolved = traces.unresolved(),
               .impure = traces.impure(),
               .dialect = Dialect::of_version(workspace.terraform_version),
               .steps_left = kEvaluationSteps + kEvaluationStepsPerInstance * workspace.instances.size(),
               .workspace = workspace.terraform_workspace,
               .files = workspace.data_files.get()},
      scopes_(workspace.configuration.modules.size()) {
  root_.directory = workspace.configuration.modules.front().directory;
  scopes_.front().push_back(&root_);
  for (const Block& block : workspace.blocks) {
    for (const InstanceId instance : block.instances) {
      ModulePath caller;
      for (const ModuleStep& step : workspace.instances[instance].address.module) {
        recorded_keys_[name_of_call(caller, step.name)].insert(step.key);
        caller.push_back(step);
      }
    }
  }
}

Expansion ModuleScopes::expansion_of(NodeId block, Scope& scope) {
  const auto& source = workspace_.declaration(block)->source;
  Evaluator evaluator(context_, scope);
  return source ? Expansion(*source, evaluator) : Expansion(Repetition::single, Value());
}

void ModuleScopes::expand_call(NodeId call, Scope& scope, const Expansion& expansion) {
  const Declaration& declaration = *workspace_.declaration(call);
  const std::string& name = declaration.address.name;
  const auto& children = workspace_.configuration.modules[workspace_.blocks[call].module].children;
  const auto child = children.find(name);
  if (child == children.end()) return;
  const Module& module = workspace_.configuration.modules[child->second];
  const auto keys = declaration.source ? expansion.keys() : std::nullopt;
  const std::set<InstanceKey>& recorded = recorded_keys_[name_of_call(scope.path, name)];
  CallInstances& instances = scope.calls[name];
  instances.repetition = expansion.repetition();
  // An instance without resources shows in no state, and may still pass values on.
  if (!declaration.source || module.origin != Origin::source || (!keys && recorded.empty()))
    instances.unlisted = context_.unresolved;
  const std::set<InstanceKey> given = keys ? std::set<InstanceKey>(keys->begin(), keys->end()) : recorded;
  std::set<InstanceKey> all = given;
  all.insert(recorded.begin(), recorded.end());
  if (unknown_call_ == UnknownCall::has_one_without_key && !keys && all.empty()) all.emplace();
  for (const InstanceKey& key : all) {
    context_.spend(kStepsPerModuleInstance);
    auto inner = std::make_unique<Scope>(Scope{scope.path, &scope, expansion.bindings(key)});
    inner->directory = module.directory;
    inner->path.push_back({name, key});
    if (!given.contains(key) || is_stray(scope)) strays_.insert(inner.get());
    calls_[inner.get()] = &declaration;
    scopes_[child->second].push_back(inner.get());
    instances.instances[key] = std::move(inner);
  }
}

const Value& ModuleScopes::define_variable(NodeId variable, Scope& scope, std::span<const PassedPart> passed) {
  const Declaration& declaration = *workspace_.declaration(variable);
  const BlockSource* source = declaration.source.get();
  std::optional<Value> value = given_value(declaration.address.name, scope);
  if (!passed.empty()) value = with_passed_traces(value.value_or(Value::opaque()), declaration, passed, traces_);
  Evaluator constants(context_, scope);
  if (source == nullptr) {
    if (!value) value = Value::opaque();
  } else if (!value || (!source->nullable && value->is(Value::Kind::null))) {
    const Value fallback = source->value ? constants.value_of(*source->value) : Value::opaque();
    value = fallback.with(value ? value->deep() : Trace());
  }
  if (source != nullptr && source->type) value = converted(*value, *source->type, constants);
  return scope.values[to_string(declaration.address)] = std::move(*value);
}

void ModuleScopes::define_local(NodeId local, Scope& scope) {
  const Declaration& declaration = *workspace_.declaration(local);
  if (!declaration.source || !declaration.source->value) return;
  scope.values[to_string(declaration.address)] = Evaluator(context_, scope).value_of(*declaration.source->value);
}

std::optional<Value> ModuleScopes::define_output(NodeId output, Scope& scope) {
  const auto& source = workspace_.declaration(output)->source;
  if (!source || !source->value) return std::nullopt;
  Evaluator evaluator(context_, scope);
  const Value value = evaluator.value_of(*source->value);
  return scope.outputs[workspace_.address(output).name] =
             source->type ? converted(value, *source->type, evaluator) : value;
}

void ModuleScopes::define_instances(NodeId block, Scope& scope, const std::vector<InstanceKey>& unrecorded,
                                    const Expansion* typed_by) {
  // Most blocks are read by nothing. But the condition of an action may read any, and that makes no edge.
  if (!graph_.has_dependents(block) && !has_actions_) return;
  const BlockSource* source = workspace_.declaration(block)->source.get();
  std::vector<std::pair<InstanceKey, Value>> instances;
  instances.reserve(unrecorded.size());
  for (const InstanceKey& key : unrecorded) instances.emplace_back(key, Value::opaque(context_.unresolved));
  for (const InstanceId instance : workspace_.instances_of(block, scope.path)) {
    const InstanceKey& key = workspace_.instances[instance].address.key;
    const Value configured =
        typed_by != nullptr ? copied_arguments(*source, Evaluator(context_, scope, typed_by->bindings(key))) : Value();
    instances.emplace_back(key, value_of(instance, configured));
  }
  const Repetition repetition = workspace_.argument(block, "count") != nullptr      ? Repetition::count
                                : workspace_.argument(block, "for_each") != nullptr ? Repetition::for_each
                                : source != nullptr && source->enabled              ? Repetition::enabled
                                                                                    : Repetition::single;
  scope.values[to_string(workspace_.declaration(block)->address)] = collect_instances(repetition, instances);
}

Value ModuleScopes::value_of(InstanceId instance, const Value& configured) {
  return Value::of_instance(traces_, instance, workspace_.values[instance],
                            typing_of(workspace_.instances[instance].address), configured);
}

// Nothing where the caller leaves it to the default.
std::optional<Value> ModuleScopes::given_value(const std::string& variable, Scope& scope) {
  if (scope.caller == nullptr) return given_root_value(workspace_, variable);
  const Declaration& call = *calls_.at(&scope);
  if (call.source == nullptr) return Value::opaque(context_.unresolved);
  const hcl::ExprPtr input = hcl::find_attribute(call.source->body, variable);
  if (input == nullptr) return std::nullopt;
  return Evaluator(context_, *scope.caller, scope.repetition).value_of(*input);
}

// Every instance of a module may be given the same large collection, so each collection is converted only once.
Value ModuleScopes::converted(const Value& value, const hcl::Expr& type, Evaluator& constants) {
  if (!value.is_collection()) return constrain(value, type, constants, context_);
  auto& [original, result] = conversions_[{value.identity(), &type}];
  if (!original.is_collection()) {
    result = constrain(value.bare(), type, constants, context_);
    original = value;
  }
  return result.with(converted_causes(value.added_causes(), value.type(), result.type()));
}

}  // namespace tfreach::ingest
