#include "ingest/analysis/flow/declared_instances.hpp"

#include <set>

#include "ingest/analysis/flow/module_scopes.hpp"

namespace tfreach::ingest {
namespace {

void define_block(const Workspace& workspace, ModuleScopes& scopes, NodeId node, Scope& scope) {
  const NodeKind kind = workspace.address(node).kind;
  if (kind == NodeKind::module) scopes.expand_call(node, scope, scopes.expansion_of(node, scope));
  if (kind == NodeKind::variable) scopes.define_variable(node, scope);
  if (kind == NodeKind::local) scopes.define_local(node, scope);
  if (kind == NodeKind::output) scopes.define_output(node, scope);
  if (!workspace.instances_of(node, scope.path).empty()) scopes.define_instances(node, scope);
}

void visit_instances(const Workspace& workspace, ModuleScopes& scopes, NodeId node, Scope& scope,
                     const InstanceVisitor& visitor) {
  const Expansion expansion = scopes.expansion_of(node, scope);
  const auto keys = expansion.keys();
  Address address = workspace.address(node);
  address.module = scope.path;
  for (const InstanceKey& key : keys.value_or(std::vector<InstanceKey>(1))) {
    scopes.context().spend(kEvaluationStepsPerInstance);
    address.key = key;
    Evaluator evaluator(scopes.context(), scope, expansion.bindings(key));
    visitor(node, address, evaluator, keys && !scopes.is_stray(scope));
  }
}

}  // namespace

std::vector<NodeId> visit_declared_instances(const Workspace& workspace, const DeclaredGraph& graph,
                                             const std::vector<NodeId>& nodes, const InstanceVisitor& visitor) {
  if (!has_input(workspace, Origin::source)) return nodes;
  TraceArena traces;
  ModuleScopes scopes(workspace, graph, traces, ModuleScopes::UnknownCall::has_one_without_key);
  const std::vector<NodeId> found = graph.with_dependencies(nodes);
  const std::set<NodeId> needed(found.begin(), found.end());
  std::set<NodeId> left(nodes.begin(), nodes.end());
  for (const NodeId node : graph.in_order()) {
    const Declaration* declaration = workspace.declaration(node);
    if (declaration == nullptr || !needed.contains(node)) continue;
    const bool is_wanted = left.contains(node) && declaration->source;
    try {
      for (Scope* scope : scopes.around(node)) {
        define_block(workspace, scopes, node, *scope);
        if (is_wanted && is_resource_kind(declaration->address.kind) &&
            workspace.instances_of(node, scope->path).empty())
          visit_instances(workspace, scopes, node, *scope, visitor);
      }
    } catch (const TooMuchWork&) {
      break;
    }
    if (is_wanted) left.erase(node);
  }
  return {left.begin(), left.end()};
}

}  // namespace tfreach::ingest
