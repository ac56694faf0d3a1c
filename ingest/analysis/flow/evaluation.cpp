#include "ingest/analysis/flow/evaluation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "ingest/analysis/flow/argument_check.hpp"
#include "ingest/analysis/flow/arguments.hpp"
#include "ingest/analysis/flow/confirmation.hpp"
#include "ingest/analysis/flow/expansion.hpp"
#include "ingest/analysis/flow/imports.hpp"
#include "ingest/analysis/flow/json_blocks.hpp"
#include "ingest/analysis/flow/lifecycle.hpp"
#include "ingest/analysis/flow/narrowing.hpp"
#include "ingest/analysis/flow/unknown_lists.hpp"
#include "ingest/analysis/flow/unread_files.hpp"
#include "ingest/analysis/identity/resource_types.hpp"
#include "ingest/language/conversion.hpp"
#include "ingest/language/evaluation/constraint.hpp"
#include "ingest/language/hcl/lookup.hpp"

namespace tfreach::ingest {
namespace {

// Evaluation may take this many steps, and this many more for each instance.
constexpr std::size_t kSteps = 5'000'000;
constexpr std::size_t kStepsPerInstance = 1'000;
constexpr std::size_t kStepsPerModuleInstance = 20;

// A trigger that writes `.key` for a map or `["key"]` for an object never fires, and no export tells the two apart.
// A provider's schema has maps and lists of blocks, so there `tags["key"]` and `rule[0].name` are safe.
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

class Evaluation {
 public:
  Evaluation(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
             const PassedParts& passed, FlowSink& sink, ConfiguredPaths& configured)
      : workspace_(workspace),
        facts_(facts),
        graph_(graph),
        passed_(passed),
        sink_(sink),
        configured_(configured),
        checker_(workspace, facts, done_.checks, done_.unaccounted),
        scopes_(workspace.configuration.modules.size()),
        reads_unset_variable_(workspace.blocks.size()) {
    context_ = {sink.traces().unresolved(), sink.traces().impure(), Dialect::of_version(workspace.terraform_version),
                kSteps + kStepsPerInstance * workspace.instances.size()};
    context_.files = workspace.data_files.get();
    context_.workspace = workspace.terraform_workspace;
    done_ = {ById<InstanceId, bool>(workspace.instances.size()), ById<NodeId, bool>(workspace.blocks.size())};
    for (const Block& block : workspace.blocks) {
      for (const InstanceId instance : block.instances) {
        ModulePath caller;
        for (const ModuleStep& step : workspace.instances[instance].address.module) {
          keys_in_use_[to_string(caller) + '/' + step.name].insert(step.key);
          caller.push_back(step);
        }
      }
    }
  }

  Evaluated run() && {
    if (!has_input(workspace_, Origin::source)) return std::move(done_);
    root_.directory = workspace_.configuration.modules[0].directory;
    scopes_[0].push_back(&root_);
    UnreadFiles unread;
    for (const NodeId node : graph_.in_order()) {
      if (workspace_.declaration(node) == nullptr) continue;
      const std::size_t first_flow = sink_.flows.size();
      inherit_unset_variables(node);
      try {
        for (Scope* scope : scopes_[workspace_.blocks[node].module]) evaluate_block(node, *scope);
      } catch (const TooMuchWork&) {
        report_limit(node);
      }
      unread.note(node, std::exchange(context_.unread_files, {}), std::span(sink_.flows).subspan(first_flow));
    }
    for (NodeId node{}; node < workspace_.blocks.size(); ++node) evaluate_last(node);
    for (Warning& warning : unread.warnings(workspace_, graph_)) done_.warnings.push_back(std::move(warning));
    return std::move(done_);
  }

  std::vector<NodeId> visit(const std::vector<NodeId>& nodes, const InstanceVisitor& visitor) && {
    if (!has_input(workspace_, Origin::source)) return nodes;
    root_.directory = workspace_.configuration.modules[0].directory;
    scopes_[0].push_back(&root_);
    assumes_instances_ = true;
    const std::vector<NodeId> found = graph_.with_dependencies(nodes);
    const std::set<NodeId> needed(found.begin(), found.end());
    std::set<NodeId> left(nodes.begin(), nodes.end());
    for (const NodeId node : graph_.in_order()) {
      const Declaration* declaration = workspace_.declaration(node);
      if (declaration == nullptr || !needed.contains(node)) continue;
      try {
        for (Scope* scope : scopes_[workspace_.blocks[node].module]) {
          if (!is_resource_kind(declaration->address.kind)) {
            evaluate_block(node, *scope);
          } else if (!workspace_.instances_of(node, scope->path).empty()) {
            publish_instances(node, *scope);
          } else if (left.contains(node) && declaration->source) {
            visit_instances(node, *scope, visitor);
          }
        }
      } catch (const TooMuchWork&) {
        break;
      }
      if (declaration->source) left.erase(node);
    }
    return {left.begin(), left.end()};
  }

 private:
  void visit_instances(NodeId node, Scope& scope, const InstanceVisitor& visitor) {
    Evaluator outside(context_, scope);
    const Expansion expansion(*workspace_.declaration(node)->source, outside);
    const auto keys = expansion.keys();
    Address address = workspace_.address(node);
    address.module = scope.path;
    for (const InstanceKey& key : keys.value_or(std::vector<InstanceKey>(1))) {
      context_.spend(kStepsPerInstance);
      address.key = key;
      Evaluator evaluator(context_, scope, expansion.bindings(key));
      visitor(node, address, evaluator, keys && !strays_.contains(&scope));
    }
  }

  void report_limit(NodeId node) {
    if (!done_.warnings.empty()) return;
    const Place& place = workspace_.declaration(node)->place;
    done_.warnings.push_back(
        {"evaluation-limit",
         fmt::format("{}:{}: {} is past the evaluation limit ({} steps, or a value of {} parts), so it is refused: "
                     "what flows through it is inferred as if there were no source",
                     place.file, place.line, to_string(workspace_.address(node)), kSteps, kMaxValueSize)});
  }

  // A resource passes none on, since its values are recorded.
  void inherit_unset_variables(NodeId node) {
    for (const Edge* edge : graph_.edges(node)) {
      if (reads_unset_variable_[edge->dependency] && !is_resource_kind(workspace_.address(edge->dependency).kind))
        reads_unset_variable_[node] = true;
    }
  }

  void evaluate_block(NodeId node, Scope& scope) {
    const Declaration& declaration = *workspace_.declaration(node);
    const NodeKind kind = declaration.address.kind;
    if (kind == NodeKind::module) return expand_module(node, scope);
    if (kind == NodeKind::resource || kind == NodeKind::data) publish_instances(node, scope);
    if (kind == NodeKind::variable) define_variable(node, scope);
    if (declaration.source == nullptr) return;
    const BlockSource& source = *declaration.source;
    Evaluator evaluator(context_, scope);
    if (kind == NodeKind::resource || kind == NodeKind::data) return evaluate_instances(node, scope);
    if (kind == NodeKind::provider) {
      const EvaluatedBlock body = ArgumentWalk(evaluator, sink_, node, FlowKind::provider).run(source.body);
      if (scopes_[workspace_.blocks[node].module].size() == 1) done_.provider_arguments[node] = given_values(body);
    } else if (kind == NodeKind::ephemeral || kind == NodeKind::action) {
      record_expansion(node, Expansion(source, evaluator));
    } else if (kind == NodeKind::local && source.value) {
      scope.values[to_string(declaration.address)] = evaluator.value_of(*source.value);
    } else if (kind == NodeKind::output && source.value) {
      const Value value = evaluator.value_of(*source.value);
      define_output(node, scope, source.type ? converted(value, *source.type, evaluator) : value);
    }
    check_conditions(node, evaluator);
  }

  // What no other block waits for. The condition of an action may read blocks that come after its resource.
  void evaluate_last(NodeId node) {
    const Declaration* declaration = workspace_.declaration(node);
    if (declaration == nullptr || declaration->source == nullptr) return;
    const std::vector<Scope*>& scopes = scopes_[workspace_.blocks[node].module];
    try {
      for (const ImportBlock& import : declaration->imports) {
        for (Scope* scope : scopes_[import.module]) {
          Evaluator evaluator(context_, *scope);
          add_import_flows(import, node, evaluator, sink_);
        }
      }
      add_action_flows(workspace_, node, scopes, context_, sink_);
      if (evaluate_prevent_destroy(workspace_, node, scopes, context_, sink_)) done_.protected_nodes.push_back(node);
    } catch (const TooMuchWork&) {
      report_limit(node);
    }
  }

  void define_output(NodeId node, Scope& scope, const Value& value) {
    const std::string& name = workspace_.address(node).name;
    scope.outputs[name] = value;
    if (scope.caller != nullptr) return;
    const std::size_t first_flow = sink_.flows.size();
    sink_.add_value(node, with_name("outputs", name), FlowKind::output, value);
    done_.outputs[node] = checker_.check_output(node, value, flows_from(first_flow)) && !value.deep().unresolved();
  }

  void define_variable(NodeId node, Scope& scope) {
    const Declaration& declaration = *workspace_.declaration(node);
    const BlockSource* source = declaration.source.get();
    std::optional<Value> value = given_value(declaration.address.name, scope);
    const auto passed = scope.caller == nullptr ? passed_.find(declaration.address.name) : passed_.end();
    if (passed != passed_.end())
      value = with_passed_traces(value.value_or(Value::opaque()), declaration, passed->second, sink_.traces());
    Evaluator constants(context_, scope);
    if (source == nullptr) {
      if (!value) value = Value::opaque();
    } else if (!value || (!source->nullable && value->is(Value::Kind::null))) {
      value =
          (source->value ? constants.value_of(*source->value) : Value::opaque()).with(value ? value->deep() : Trace());
    }
    if (source != nullptr && source->type) value = converted(*value, *source->type, constants);
    if (scope.caller == nullptr && !value->is_concrete()) reads_unset_variable_[node] = true;
    scope.values[to_string(declaration.address)] = std::move(*value);
  }

  // Nothing where the caller leaves it to the default.
  std::optional<Value> given_value(const std::string& name, Scope& scope) {
    if (scope.caller == nullptr) return given_root_value(workspace_, name);
    const Declaration& call = *calls_.at(&scope);
    if (call.source == nullptr) return Value::opaque(context_.unresolved);
    const hcl::ExprPtr input = hcl::find_attribute(call.source->body, name);
    if (input == nullptr) return std::nullopt;
    return Evaluator(context_, *scope.caller, scope.repetition).value_of(*input);
  }

  // Every instance of a module may be given the same large collection.
  Value converted(const Value& value, const hcl::Expr& type, Evaluator& constants) {
    if (!value.is_collection()) return constrain(value, type, constants, context_);
    auto& [original, result] = conversions_[{value.identity(), &type}];
    if (!original.is_collection()) {
      result = constrain(value.bare(), type, constants, context_);
      original = value;
    }
    return result.with(converted_causes(value.added_causes(), value.type(), result.type()));
  }

  void expand_module(NodeId node, Scope& scope) {
    const Declaration& declaration = *workspace_.declaration(node);
    const auto& children = workspace_.configuration.modules[workspace_.blocks[node].module].children;
    const auto child = children.find(declaration.address.name);
    if (child == children.end()) return;
    Evaluator evaluator(context_, scope);
    const Expansion expansion(declaration.source ? *declaration.source : BlockSource(), evaluator);
    record_expansion(node, expansion);
    const auto keys = declaration.source ? expansion.keys() : std::nullopt;
    CallInstances& call = scope.calls[declaration.address.name];
    call.repetition = expansion.repetition();
    const auto& in_use = keys_in_use_[to_string(scope.path) + '/' + declaration.address.name];
    // An instance without resources shows in no state, and may still pass values on.
    if (!declaration.source || workspace_.configuration.modules[child->second].origin != Origin::source ||
        (!keys && in_use.empty()))
      call.unlisted = context_.unresolved;
    const std::set<InstanceKey> given = keys ? std::set<InstanceKey>(keys->begin(), keys->end()) : in_use;
    std::set<InstanceKey> all = given;
    all.insert(in_use.begin(), in_use.end());
    if (assumes_instances_ && !keys && all.empty()) all.emplace();
    for (const InstanceKey& key : all) {
      context_.spend(kStepsPerModuleInstance);
      auto inner = std::make_unique<Scope>(Scope{scope.path, &scope, expansion.bindings(key)});
      inner->directory = workspace_.configuration.modules[child->second].directory;
      inner->path.push_back({declaration.address.name, key});
      if (!given.contains(key) || strays_.contains(&scope)) strays_.insert(inner.get());
      calls_[inner.get()] = &declaration;
      scopes_[child->second].push_back(inner.get());
      call.instances[key] = std::move(inner);
    }
  }

  void record_expansion(NodeId node, const Expansion& expansion) {
    const bool for_each = expansion.repetition() == Repetition::for_each;
    sink_.add(node, for_each ? "for_each" : "count", for_each ? FlowKind::for_each : FlowKind::count,
              expansion.trace());
  }

  Typing typing_of(InstanceId instance) const {
    const std::string& type = workspace_.instances[instance].address.type;
    if (type == "terraform_data") return Typing::terraform_data;
    return type == "terraform_remote_state" ? Typing::remote_state : Typing::schema;
  }

  Value instance_value(InstanceId instance, const Value& configured = {}) {
    return Value::of_instance(sink_.traces(), instance, workspace_.values[instance], typing_of(instance), configured);
  }

  // The attributes of a `terraform_data` have the types of its arguments, which a plan does not record.
  Value copied_arguments(const BlockSource& source, Evaluator evaluator) {
    Value::Members members;
    for (const hcl::Attribute& attribute : source.body.attributes) {
      const Value value = evaluator.value_of(*attribute.expr);
      members.emplace_back(attribute.name, value);
      if (attribute.name == "input") members.emplace_back("output", value);
    }
    return Value::object(std::move(members));
  }

  void publish_instances(NodeId node, Scope& scope, const std::vector<InstanceKey>& unrecorded = {},
                         const Expansion* typed_by = nullptr) {
    if (!graph_.has_dependents(node) && !has_actions_) return;  // what their conditions read is no dependency
    const BlockSource* source = workspace_.declaration(node)->source.get();
    std::vector<std::pair<InstanceKey, Value>> instances;
    instances.reserve(unrecorded.size());
    for (const InstanceKey& key : unrecorded) instances.emplace_back(key, Value::opaque(context_.unresolved));
    for (const InstanceId instance : workspace_.instances_of(node, scope.path)) {
      const InstanceKey& key = workspace_.instances[instance].address.key;
      const Value configured = typed_by != nullptr
                                   ? copied_arguments(*source, Evaluator(context_, scope, typed_by->bindings(key)))
                                   : Value();
      instances.emplace_back(key, instance_value(instance, configured));
    }
    const Repetition repetition = workspace_.argument(node, "count") != nullptr      ? Repetition::count
                                  : workspace_.argument(node, "for_each") != nullptr ? Repetition::for_each
                                  : source != nullptr && source->enabled             ? Repetition::enabled
                                                                                     : Repetition::single;
    scope.values[to_string(workspace_.declaration(node)->address)] = collect_instances(repetition, instances);
  }

  void evaluate_instances(NodeId node, Scope& scope) {
    const BlockSource& source = *workspace_.declaration(node)->source;
    Evaluator outside(context_, scope);
    const Expansion expansion(source, outside);
    record_expansion(node, expansion);
    const KeyComparison keys = compare_keys(node, scope, expansion);
    if (!keys.unrecorded.empty()) publish_instances(node, scope, keys.unrecorded);
    for (const InstanceId instance : workspace_.instances_of(node, scope.path)) {
      const FlowEnd consumer(instance);
      Evaluator evaluator(context_, scope, expansion.bindings(workspace_.instances[instance].address.key));
      ArgumentWalk arguments(evaluator, sink_, consumer, FlowKind::value);
      arguments.describe(configured_, workspace_.values[instance], source.ignore_changes,
                         typing_of(instance) != Typing::schema);
      const std::optional<hcl::Body> json_body = with_json_blocks(source.body, workspace_, facts_, instance);
      const std::size_t first_flow = sink_.flows.size();
      const EvaluatedBlock body = arguments.run(json_body ? *json_body : source.body);
      narrow_to_recorded(workspace_, instance, arguments.undecided(), sink_.flows, first_flow);
      // In a value without a schema, what is in doubt may be whether `ignore_changes` covers it.
      if (source.ignore_changes.empty() || typing_of(instance) == Typing::schema)
        confirm_mentions(workspace_, instance, flows_from(first_flow));
      leave_to_inference(instance, arguments, flows_from(first_flow));
      doubt_unknown_lists(workspace_, facts_, instance, flows_from(first_flow));
      for (const hcl::ExprPtr& trigger : source.replace_triggered_by) {
        const Trace trace = evaluator.value_of(*trigger).deep();
        sink_.add(consumer, "replace_triggered_by", FlowKind::trigger, trace,
                  depends_on_type(*trigger) ? Evidence::mentioned : Evidence::evaluated);
        if (trace.unresolved()) done_.unaccounted.arguments.push_back({instance, "replace_triggered_by"});
      }
      const bool is_stray = keys.strays.contains(instance);
      if (is_stray) {
        contradict(flows_from(first_flow));
      } else {
        checker_.check_instance(instance, body, flows_from(first_flow));
      }
      if (!source.conditions.empty()) evaluator.bind("self", instance_value(instance));
      check_conditions(node, evaluator);
      const Address& address = workspace_.address(node);
      if (address.kind == NodeKind::data && !is_stray && !finds_no_object(address) && !is_state_reader(address))
        done_.data_arguments[instance] = given_values(body);
      done_.instances[instance] = !is_stray;
    }
    if (workspace_.address(node).type == "terraform_data" && source.ignore_changes.empty())
      publish_instances(node, scope, keys.unrecorded, &expansion);
  }

  std::span<Flow> flows_from(std::size_t first) { return std::span(sink_.flows).subspan(first); }

  KeyComparison compare_keys(NodeId node, const Scope& scope, const Expansion& expansion) {
    // A module instance that the source does not give has none of its resources from it.
    const auto given = strays_.contains(&scope) ? std::vector<InstanceKey>() : expansion.keys();
    if (!given) return {};
    context_.spend(given->size());
    return compare_instance_keys(workspace_, node, scope.path, *given, done_.unaccounted);
  }

  void leave_to_inference(InstanceId instance, const ArgumentWalk& arguments, std::span<const Flow> flows) {
    for (const std::string& path : arguments.unresolved())
      done_.unaccounted.arguments.push_back({instance, std::string(root_of(path))});
    const NodeId node = workspace_.instances[instance].node;
    if (!reads_unset_variable_[node]) return;
    for (const std::string& path : arguments.undecided()) {
      const auto is_open = [&](const Flow& flow) {
        return flow.kind == FlowKind::value && flow.evidence == Evidence::mentioned && !flow.producer.is_node() &&
               is_within(flow.argument, path);
      };
      if (std::none_of(flows.begin(), flows.end(), is_open)) continue;
      done_.unaccounted.arguments.push_back({instance, std::string(root_of(path)), Mismatch::unset_variable});
      done_.unaccounted.blocks.emplace_back(node, Mismatch::unset_variable);
    }
  }

  // The argument is the condition's position in its block.
  void check_conditions(NodeId node, Evaluator& evaluator) {
    const auto& conditions = workspace_.declaration(node)->source->conditions;
    for (std::size_t index = 0; index < conditions.size(); ++index) {
      if (!conditions[index].condition) continue;
      sink_.add(node, with_index("condition", static_cast<std::int64_t>(index)), FlowKind::condition,
                evaluator.value_of(*conditions[index].condition).deep());
    }
  }

  const Workspace& workspace_;
  const ProviderFacts& facts_;
  const DeclaredGraph& graph_;
  const PassedParts& passed_;
  FlowSink& sink_;
  ConfiguredPaths& configured_;
  const bool has_actions_ = std::any_of(workspace_.blocks.begin(), workspace_.blocks.end(),
                                        [](const Block& block) { return block.address.kind == NodeKind::action; });
  bool assumes_instances_ = false;  // a module whose keys are not known has one instance, without a key
  EvaluationContext context_;
  Evaluated done_;
  ArgumentChecker checker_;
  Scope root_;
  std::vector<std::vector<Scope*>> scopes_;  // by module
  ById<NodeId, bool> reads_unset_variable_;
  std::set<const Scope*> strays_;  // the module instances that are recorded, and that the source does not give
  std::unordered_map<const Scope*, const Declaration*> calls_;
  std::unordered_map<std::string, std::set<InstanceKey>> keys_in_use_;  // by the caller's path and the call's name
  std::map<std::pair<const void*, const hcl::Expr*>, std::pair<Value, Value>> conversions_;
};

}  // namespace

Evaluated evaluate_configuration(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                                 const PassedParts& passed, FlowSink& sink, ConfiguredPaths& configured) {
  return Evaluation(workspace, facts, graph, passed, sink, configured).run();
}

std::vector<NodeId> visit_declared_instances(const Workspace& workspace, const ProviderFacts& facts,
                                             const DeclaredGraph& graph, const std::vector<NodeId>& nodes,
                                             const InstanceVisitor& visitor) {
  FlowSink unused(workspace);
  ConfiguredPaths configured(workspace, facts);
  return Evaluation(workspace, facts, graph, PassedParts(), unused, configured).visit(nodes, visitor);
}

}  // namespace tfreach::ingest
