#include "ingest/analysis/flow/trace_flows.hpp"

#include <set>

#include "ingest/analysis/flow/deferral.hpp"
#include "ingest/analysis/flow/fallback.hpp"
#include "ingest/analysis/flow/guessed_configured.hpp"
#include "ingest/analysis/flow/keys.hpp"
#include "ingest/analysis/flow/lifecycle.hpp"
#include "ingest/analysis/flow/passed_inference.hpp"

namespace tfreach::ingest {
namespace {

std::vector<Edge> edges_of_bare_outputs(const Workspace& workspace, const DeclaredGraph& graph,
                                        const std::vector<Flow>& flows) {
  std::set<std::pair<NodeId, NodeId>> pairs;
  for (const Flow& flow : flows) {
    if (flow.kind == FlowKind::output && flow.producer.is_instance() && graph.edges(flow.consumer.node()).empty()) {
      pairs.emplace(flow.consumer.node(), workspace.instances[flow.producer.instance()].node);
    }
  }
  std::vector<Edge> edges;
  edges.reserve(pairs.size());
  for (const auto& [output, producer] : pairs) {
    edges.push_back({output, producer, {{.kind = LabelKind::order, .origin = Origin::state}}});
  }
  return edges;
}

}  // namespace

ValueFlow trace_flows(const Workspace& workspace, const ProviderFacts& facts, const DeclaredGraph& graph,
                      const StoredValues& stored) {
  ConfiguredPaths configured(workspace, facts);
  PassedParts passed = find_passed_parts(workspace);
  const bool passes_on = !passed.empty() && !workspace.outputs.empty();
  if (workspace.instances.empty() && !passes_on && !has_computed_prevent_destroy(workspace))
    return {.configured = configured, .edges = edges_to_dependencies(workspace)};
  FlowSink sink(workspace);
  ValueIndex index(workspace, facts, graph);
  Evaluated evaluated = evaluate_configuration(workspace, facts, graph, passed, sink, configured);
  const Fallback fallback = fall_back_to_inference(workspace, facts, graph, evaluated, index, sink);
  if (fallback.has_inferred) guess_configured(workspace, facts, stored, sink.flows, configured);
  add_deferrals(workspace, graph, sink);
  add_key_flows(workspace, index, sink.flows);
  complete_passed_flows(workspace, passed, evaluated, sink);
  sink.finish();
  for (Flow& flow : sink.flows) {
    if (flow.producer.is_instance() && !flow.attribute.empty()) {
      flow.set_by = configured.of(flow.producer.instance(), flow.attribute);
    }
  }
  std::vector<Edge> edges = edges_of_bare_outputs(workspace, graph, sink.flows);
  edges.insert(edges.end(), fallback.edges.begin(), fallback.edges.end());
  for (Edge& edge : edges_to_dependencies(workspace)) edges.push_back(std::move(edge));
  evaluated.warnings.insert(evaluated.warnings.end(), fallback.warnings.begin(), fallback.warnings.end());
  return {.configured = std::move(configured),
          .flows = std::move(sink.flows),
          .wide_values = std::move(sink.wide_values),
          .edges = std::move(edges),
          .warnings = std::move(evaluated.warnings),
          .protected_nodes = std::move(evaluated.protected_nodes),
          .checks = has_input(workspace, Origin::source) ? std::optional(std::move(evaluated.checks)) : std::nullopt,
          .data_arguments = std::move(evaluated.data_arguments),
          .passed = std::move(passed),
          .provider_arguments = std::move(evaluated.provider_arguments)};
}

}  // namespace tfreach::ingest
