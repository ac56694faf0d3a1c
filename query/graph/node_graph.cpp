#include "query/graph/node_graph.hpp"

#include <algorithm>
#include <map>

#include "query/graph/graph_edges.sql.hpp"
#include "query/graph/graph_nodes.sql.hpp"
#include "query/graph/labels.hpp"
#include "query/graph/prerequisites.sql.hpp"
#include "query/graph/workspace_graph.sql.hpp"
#include "query/graph/workspace_nodes.sql.hpp"
#include "query/json.hpp"
#include "store/ids.hpp"

namespace tfreach::query {
namespace {

struct WorkspaceEdge {
  std::string dependent;
  std::string dependency;
  std::optional<LabelKind> kind;  // none in the row that only names a workspace
  TFREACH_COLUMNS(dependent, dependency, kind)
};

void add_node(NodeGraph& graph, GraphNode node) {
  graph.vertex_of.emplace(node.id, graph.nodes.size());
  graph.nodes.push_back(std::move(node));
  graph.edges.emplace_back();
}

}  // namespace

std::vector<bool> NodeGraph::resources() const {
  std::vector<bool> flags;
  flags.reserve(nodes.size());
  for (const GraphNode& node : nodes) flags.push_back(node.is_resource());
  return flags;
}

std::vector<std::string> NodeGraph::workspaces() const {
  std::vector<std::string> names;
  for (const GraphNode& node : nodes) {
    if (names.empty() || names.back() != node.workspace) names.push_back(node.workspace);
  }
  return names;
}

std::string name_of(const GraphNode& node, bool qualified) {
  if (node.address.empty()) return node.workspace;
  return qualified ? node.workspace + ':' + node.address : node.address;
}

NodeGraph load_graph(Session& session, const std::vector<std::int64_t>& nodes) {
  const auto is_elsewhere = [&](std::int64_t id) { return store::workspace_of(id) != store::workspace_of(nodes[0]); };
  const Parameters parameters{{"nodes", json_array(nodes)}, {"several", std::ranges::any_of(nodes, is_elsewhere)}};
  NodeGraph graph;
  for (GraphNode& node : rows_as<GraphNode>(session.ask(embedded::graph_nodes_sql, parameters))) {
    add_node(graph, std::move(node));
  }
  for (const Hop& hop : rows_as<Hop>(session.ask(embedded::graph_edges_sql, parameters))) {
    const auto from = graph.vertex_of.find(hop.dependent);
    const auto to = graph.vertex_of.find(hop.dependency);
    if (from != graph.vertex_of.end() && to != graph.vertex_of.end()) graph.edges[from->second].push_back(to->second);
  }
  for (std::vector<Vertex>& list : graph.edges) std::sort(list.begin(), list.end());
  return graph;
}

NodeGraph load_workspaces(Session& session, const std::vector<std::string>& workspaces) {
  const Table nodes = session.look_up(embedded::workspace_nodes_sql, {{"workspaces", json_array(workspaces)}});
  return load_graph(session, nodes.integers("id"));
}

NodeGraph load_prerequisites(Session& session, const std::vector<std::int64_t>& nodes) {
  return load_graph(session, session.ask(embedded::prerequisites_sql, {{"nodes", json_array(nodes)}}).integers("id"));
}

NodeGraph subgraph(const NodeGraph& graph, const std::vector<Vertex>& vertices) {
  NodeGraph part;
  for (const Vertex vertex : vertices) add_node(part, graph.nodes[vertex]);
  for (Vertex vertex = 0; vertex < vertices.size(); ++vertex) {
    for (const Vertex next : graph.edges[vertices[vertex]]) {
      const auto inside = part.vertex_of.find(graph.nodes[next].id);
      if (inside != part.vertex_of.end()) part.edges[vertex].push_back(inside->second);
    }
  }
  return part;
}

WorkspaceGraph load_workspace_graph(Session& session) {
  const auto rows = rows_as<WorkspaceEdge>(session.ask(embedded::workspace_graph_sql));
  WorkspaceGraph result;
  std::map<std::string, Vertex> vertices;
  for (const WorkspaceEdge& row : rows) {
    if (row.kind) continue;
    const auto vertex = static_cast<Vertex>(vertices.size());
    vertices.emplace(row.dependent, vertex);
    add_node(result.graph, {.id = vertex, .workspace = row.dependent});
  }
  for (const WorkspaceEdge& row : rows) {
    const auto from = vertices.find(row.dependent);
    const auto to = vertices.find(row.dependency);
    if (!row.kind || from == vertices.end() || to == vertices.end()) continue;
    result.links.push_back({from->second, to->second, *row.kind});
    std::vector<Vertex>& edges = result.graph.edges[from->second];
    if (edges.empty() || edges.back() != to->second) edges.push_back(to->second);
  }
  return result;
}

}  // namespace tfreach::query
