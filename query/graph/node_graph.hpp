#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "query/columns.hpp"
#include "query/session.hpp"
#include "schema/declared_graph.hpp"
#include "schema/digraph.hpp"

namespace tfreach::query {

// What the nodes of a graph stand for.
enum class Level { resource, module, workspace };
constexpr auto names_of(Level) { return name_list("resource", "module", "workspace"); }

// A block, or a whole workspace.
struct GraphNode {
  std::int64_t id = 0;
  std::string workspace;
  std::string address;                    // empty for a workspace
  std::optional<NodeKind> kind;           // none for a workspace
  std::string module;                     // the call of the module that declares it
  std::optional<std::int64_t> instances;  // if a plan or a state tells
  Action action;                          // the gravest that is planned for an instance
  std::int64_t acted_on = 0;              // the instances that get that action
  bool in_source = false;                 // its block was read
  TFREACH_COLUMNS(id, workspace, address, kind, module, instances, action, acted_on, in_source)

  bool is_resource() const { return kind == NodeKind::resource || kind == NodeKind::data; }
};

// A part of the declared graph, in memory, for the questions that need all of it at once.
struct NodeGraph {
  std::vector<GraphNode> nodes;  // by workspace and address
  Digraph edges;                 // each list ascending
  std::unordered_map<std::int64_t, Vertex> vertex_of;

  std::vector<bool> resources() const;
  std::vector<std::string> workspaces() const;
  bool spans_workspaces() const { return !nodes.empty() && nodes.front().workspace != nodes.back().workspace; }
};

// The address, with its workspace before it if `qualified`; for a workspace, its name.
std::string name_of(const GraphNode& node, bool qualified);

// These nodes and the edges between them, links included.
NodeGraph load_graph(Session& session, const std::vector<std::int64_t>& nodes);

// All of these workspaces; none means every one.
NodeGraph load_workspaces(Session& session, const std::vector<std::string>& workspaces);

// These nodes and all that they wait for in their workspace, as `terraform apply -target` would take.
NodeGraph load_prerequisites(Session& session, const std::vector<std::int64_t>& nodes);

// The graph of the given vertices, which ascend, and the edges between them.
NodeGraph subgraph(const NodeGraph& graph, const std::vector<Vertex>& vertices);

// With workspaces as the nodes.
struct WorkspaceGraph {
  struct Link {
    Vertex dependent = 0;
    Vertex dependency = 0;
    LabelKind kind = LabelKind::order;
  };
  NodeGraph graph;
  std::vector<Link> links;
};

WorkspaceGraph load_workspace_graph(Session& session);

}  // namespace tfreach::query
