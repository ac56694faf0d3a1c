#include "ingest/analysis/flow/evaluation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "ingest/analysis/flow/argument_check.hpp"
#include "ingest/analysis/flow/arguments.hpp"
#include "ingest/analysis/flow/confirmation.hpp"
#include "ingest/analysis/flow/imports.hpp"
#include "ingest/analysis/flow/json_blocks.hpp"
#include "ingest/analysis/flow/lifecycle.hpp"
#include "ingest/analysis/flow/module_scopes.hpp"
#include "ingest/analysis/flow/narrowing.hpp"
#include "ingest/analysis/flow/unknown_lists.hpp"
#include "ingest/analysis/flow/unread_files.hpp"
#include "ingest/analysis/identity/resource_types.hpp"

namespace tfreach::ingest {
namespace {

class Evaluation {
 public:
  Evaluation(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
             const PassedParts& passed, FlowSink& sink, ConfiguredPaths& configured, Evaluated& done)
      : workspace_(workspace),
        facts_(facts),
        graph_(graph),
        passed_(passed),
        sink_(sink),
        configured_(configured),
        done_(done),
        scopes_(workspace, graph, sink.traces(), ModuleScopes::UnknownCall::has_no_instance),
        checker_(workspace, facts, done.checks, done.unaccounted),
        reads_unset_variable_(workspace.blocks.size()) {}

  void run() {
    UnreadFiles unread;
    for (const NodeId node : graph_.in_order()) {
      if (workspace_.declaration(node) == nullptr) continue;
      const std::size_t first_flow = sink_.flows.size();
      inherit_unset_variables(node);
      try {
        for (Scope* scope : scopes_.around(node)) evaluate_block(node, *scope);
      } catch (const TooMuchWork&) {
        report_limit(node);
      }
      unread.note(node, std::exchange(scopes_.context().unread_files, {}), flows_from(first_flow));
    }
    for (NodeId node{}; node < workspace_.blocks.size(); ++node) evaluate_last(node);
    for (Warning& warning : unread.warnings(workspace_, graph_)) done_.warnings.push_back(std::move(warning));
  }

 private:
  // Only the first block is reported, since all that follow it run out of steps too.
  void report_limit(NodeId node) {
    if (!done_.warnings.empty()) return;
    const Place& place = workspace_.declaration(node)->place;
    done_.warnings.push_back(
        {"evaluation-limit",
         fmt::format("{}:{}: {} is past the evaluation limit ({} steps, or a value of {} parts), so it is refused: "
                     "what flows through it is inferred as if there were no source",
                     place.file, place.line, to_string(workspace_.address(node)), kEvaluationSteps, kMaxValueSize)});
  }

  // A block reads the unset variables that its dependencies read, except through a resource, whose values are recorded.
  void inherit_unset_variables(NodeId node) {
    for (const Edge* edge : graph_.edges(node)) {
      if (reads_unset_variable_[edge->dependency] && !is_resource_kind(workspace_.address(edge->dependency).kind))
        reads_unset_variable_[node] = true;
    }
  }

  void evaluate_block(NodeId node, Scope& scope) {
    const BlockSource* source = workspace_.declaration(node)->source.get();
    switch (workspace_.address(node).kind) {
      case NodeKind::module: return scopes_.expand_call(node, scope, evaluate_expansion(node, scope));
      case NodeKind::resource:
      case NodeKind::data:
        scopes_.define_instances(node, scope);
        if (source != nullptr) evaluate_instances(node, scope);
        return;
      case NodeKind::ephemeral:
      case NodeKind::action: evaluate_expansion(node, scope); break;
      case NodeKind::variable: evaluate_variable(node, scope); break;
      case NodeKind::local: scopes_.define_local(node, scope); break;
      case NodeKind::output: evaluate_output(node, scope); break;
      case NodeKind::provider: evaluate_provider(node, scope); break;
      case NodeKind::check:
      case NodeKind::dependency: break;
    }
    Evaluator evaluator(scopes_.context(), scope);
    if (source != nullptr) add_condition_flows(node, evaluator);
  }

  // The parts of a block that no other block waits for. They may read blocks that come later in the order, as the
  // condition of an action may.
  void evaluate_last(NodeId node) {
    const Declaration* declaration = workspace_.declaration(node);
    if (declaration == nullptr || declaration->source == nullptr) return;
    EvaluationContext& context = scopes_.context();
    try {
      for (const ImportBlock& import : declaration->imports) {
        for (Scope* scope : scopes_.of_module(import.module)) {
          Evaluator evaluator(context, *scope);
          add_import_flows(import, node, evaluator, sink_);
        }
      }
      add_action_flows(workspace_, node, scopes_.around(node), context, sink_);
      if (evaluate_prevent_destroy(workspace_, node, scopes_.around(node), context, sink_))
        done_.protected_nodes.push_back(node);
    } catch (const TooMuchWork&) {
      report_limit(node);
    }
  }

  Expansion evaluate_expansion(NodeId node, Scope& scope) {
    Expansion expansion = scopes_.expansion_of(node, scope);
    const bool for_each = expansion.repetition() == Repetition::for_each;
    sink_.add(node, for_each ? "for_each" : "count", for_each ? FlowKind::for_each : FlowKind::count,
              expansion.trace());
    return expansion;
  }

  void evaluate_variable(NodeId node, Scope& scope) {
    const bool is_root = scope.caller == nullptr;
    const auto passed = is_root ? passed_.find(workspace_.address(node).name) : passed_.end();
    const Value& value =
        scopes_.define_variable(node, scope, passed != passed_.end() ? passed->second : std::span<const PassedPart>());
    if (is_root && !value.is_concrete()) reads_unset_variable_[node] = true;
  }

  void evaluate_output(NodeId node, Scope& scope) {
    const std::optional<Value> value = scopes_.define_output(node, scope);
    if (!value || scope.caller != nullptr) return;
    const std::size_t first_flow = sink_.flows.size();
    sink_.add_value(node, with_name("outputs", workspace_.address(node).name), FlowKind::output, *value);
    done_.outputs[node] = checker_.check_output(node, *value, flows_from(first_flow)) && !value->deep().unresolved();
  }

  void evaluate_provider(NodeId node, Scope& scope) {
    const auto& source = workspace_.declaration(node)->source;
    if (!source) return;
    Evaluator evaluator(scopes_.context(), scope);
    const EvaluatedBlock body = ArgumentWalk(evaluator, sink_, node, FlowKind::provider).run(source->body);
    if (scopes_.around(node).size() == 1) done_.provider_arguments[node] = given_values(body);
  }

  void evaluate_instances(NodeId node, Scope& scope) {
    const BlockSource& source = *workspace_.declaration(node)->source;
    const Address& address = workspace_.address(node);
    const bool looks_up = address.kind == NodeKind::data && !finds_no_object(address) && !is_state_reader(address);
    const Expansion expansion = evaluate_expansion(node, scope);
    const KeyComparison keys = compare_keys(node, scope, expansion);
    if (!keys.unrecorded.empty()) scopes_.define_instances(node, scope, keys.unrecorded);
    for (const InstanceId instance : workspace_.instances_of(node, scope.path)) {
      Evaluator evaluator(scopes_.context(), scope, expansion.bindings(workspace_.instances[instance].address.key));
      const std::size_t first_flow = sink_.flows.size();
      const std::optional<hcl::Body> json_body = with_json_blocks(source.body, workspace_, facts_, instance);
      const EvaluatedBlock body = evaluate_arguments(instance, source, json_body ? *json_body : source.body, evaluator);
      add_trigger_flows(instance, source, evaluator, sink_, done_.unaccounted);
      const bool is_stray = keys.strays.contains(instance);
      if (is_stray) {
        contradict(flows_from(first_flow));
      } else {
        checker_.check_instance(instance, body, flows_from(first_flow));
      }
      if (!source.conditions.empty()) evaluator.bind("self", scopes_.value_of(instance));
      add_condition_flows(node, evaluator);
      if (looks_up && !is_stray) done_.data_arguments[instance] = given_values(body);
      done_.instances[instance] = !is_stray;
    }
    if (typing_of(address) == Typing::terraform_data && source.ignore_changes.empty())
      scopes_.define_instances(node, scope, keys.unrecorded, &expansion);
  }

  // Adds the flows into an instance's arguments, and settles by its recorded values those that evaluation leaves open.
  // The result refers to the names in `written`, which must outlive it.
  EvaluatedBlock evaluate_arguments(InstanceId instance, const BlockSource& source, const hcl::Body& written,
                                    Evaluator& evaluator) {
    const Typing typing = typing_of(workspace_.instances[instance].address);
    const std::size_t first_flow = sink_.flows.size();
    ArgumentWalk arguments(evaluator, sink_, instance, FlowKind::value);
    arguments.set_instance(configured_, workspace_.values[instance], source.ignore_changes, typing);
    EvaluatedBlock body = arguments.run(written);
    narrow_to_recorded(workspace_, instance, arguments.undecided(), sink_.flows, first_flow);
    // Without a schema, a flow may be in doubt because `ignore_changes` may cover it. No recorded value settles that.
    if (source.ignore_changes.empty() || typing == Typing::schema)
      confirm_mentions(workspace_, instance, flows_from(first_flow));
    leave_to_inference(instance, arguments, flows_from(first_flow));
    doubt_unknown_lists(workspace_, facts_, instance, flows_from(first_flow));
    return body;
  }

  std::span<Flow> flows_from(std::size_t first) { return std::span(sink_.flows).subspan(first); }

  KeyComparison compare_keys(NodeId node, const Scope& scope, const Expansion& expansion) {
    // In a module instance that the source does not give, every recorded instance is a stray.
    const auto given = scopes_.is_stray(scope) ? std::vector<InstanceKey>() : expansion.keys();
    if (!given) return {};
    scopes_.context().spend(given->size());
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

  // The argument of such a flow is `condition[N]`, by the condition's position in its block.
  void add_condition_flows(NodeId node, Evaluator& evaluator) {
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
  Evaluated& done_;
  ModuleScopes scopes_;
  ArgumentChecker checker_;
  ById<NodeId, bool> reads_unset_variable_;
};

}  // namespace

Evaluated evaluate_configuration(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                                 const PassedParts& passed, FlowSink& sink, ConfiguredPaths& configured) {
  Evaluated done{ById<InstanceId, bool>(workspace.instances.size()), ById<NodeId, bool>(workspace.blocks.size())};
  if (has_input(workspace, Origin::source)) Evaluation(workspace, facts, graph, passed, sink, configured, done).run();
  return done;
}

}  // namespace tfreach::ingest
