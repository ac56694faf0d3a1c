#include "query/lint/labeled_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "query/lint/purpose.hpp"
#include "query/lint/workspace_labels.sql.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {
namespace {

struct LabelRow {
  std::int64_t dependent = 0;
  std::int64_t dependency = 0;
  int ordinal = 0;
  LabelKind kind = LabelKind::reference;
  std::string argument;
  std::string reference;
  std::string file;
  int line = 0;
  Origin origin = Origin::source;
  TFREACH_COLUMNS(dependent, dependency, ordinal, kind, argument, reference, file, line, origin)
};

}  // namespace

std::string LintLabel::as_cause() const {
  return place.file.empty() ? "" : fmt::format("{}:{}:{}", place.file, place.line, reference);
}

const LintLabel* LabeledEdge::find(Purpose purpose) const {
  const auto found = std::find_if(labels.begin(), labels.end(), [&](auto& label) { return label.purpose == purpose; });
  return found == labels.end() ? nullptr : &*found;
}

bool LabeledEdge::is_only(Purpose purpose) const {
  return std::all_of(labels.begin(), labels.end(), [&](auto& label) { return label.purpose == purpose; });
}

LabeledGraph::LabeledGraph(Session& session, const std::string& workspace)
    : savings_(session, workspace),
      edges_(savings_.graph().nodes.size()),
      order_(size()),
      cycles_(number_cycles(savings_.graph().edges)),
      takes_time_(size()),
      children_(size()) {
  load_labels(session, workspace);
  for (Vertex vertex = 0; vertex < size(); ++vertex) {
    for (const LabeledEdge& edge : edges_[vertex]) {
      if (node(edge.to).address == node(vertex).module) children_[edge.to].push_back(vertex);
    }
  }
  assume_unread_modules();
  Digraph graph(size());
  for (Vertex vertex = 0; vertex < size(); ++vertex) {
    for (const LabeledEdge& edge : edges_[vertex]) graph[vertex].push_back(edge.to);
  }
  rank_ = strong_components(graph).of;
  std::iota(order_.begin(), order_.end(), 0);
  std::stable_sort(order_.begin(), order_.end(), [&](Vertex a, Vertex b) { return rank_[a] < rank_[b]; });
  for (const Vertex vertex : order_) {
    const auto waits = [&](const LabeledEdge& edge) { return takes_time(edge.to); };
    takes_time_[vertex] = is_built(vertex) || std::any_of(edges_[vertex].begin(), edges_[vertex].end(), waits);
  }
}

// Without these edges, a dependency that runs through such a module would seem to have no other reason.
void LabeledGraph::assume_unread_modules() {
  LintLabel label;
  label.purpose = Purpose::assumed;
  for (Vertex call = 0; call < size(); ++call) {
    if (!is_unread(call)) continue;
    for (const Vertex output : children_[call]) {
      for (const Vertex input : children_[call]) {
        if (node(output).kind != NodeKind::output || node(input).kind != NodeKind::variable) continue;
        edges_[output].push_back({output, input, {label}});
      }
    }
  }
}

bool LabeledGraph::is_unread(Vertex call) const {
  const auto is_described = [&](Vertex vertex) { return node(vertex).in_source || node(vertex).is_resource(); };
  return node(call).kind == NodeKind::module &&
         std::none_of(children_[call].begin(), children_[call].end(), is_described);
}

void LabeledGraph::load_labels(Session& session, const std::string& workspace) {
  const Purposes purposes(session, workspace);
  auto rows = rows_as<LabelRow>(session.ask(embedded::workspace_labels_sql, {{"name", workspace}}));
  const auto position = [](const LabelRow& row) { return std::tuple(row.dependent, row.dependency, row.ordinal); };
  if (!std::ranges::is_sorted(rows, {}, position)) std::ranges::sort(rows, {}, position);
  for (LabelRow& row : rows) {
    const Vertex from = savings_.graph().vertex_of.at(row.dependent);
    const Vertex to = savings_.graph().vertex_of.at(row.dependency);
    LintLabel label{{.kind = row.kind,
                     .argument = std::move(row.argument),
                     .reference = std::move(row.reference),
                     .place = {std::move(row.file), row.line},
                     .origin = row.origin}};
    label.purpose = purposes.of(label, node(from));
    if (edges_[from].empty() || edges_[from].back().to != to) edges_[from].push_back({from, to});
    edges_[from].back().labels.push_back(std::move(label));
  }
  for (std::vector<LabeledEdge>& list : edges_) {
    std::sort(list.begin(), list.end(), [](const LabeledEdge& a, const LabeledEdge& b) { return a.to < b.to; });
  }
}

std::vector<DependsOn> LabeledGraph::depends_on(Vertex vertex) const {
  std::vector<DependsOn> items;
  std::map<std::string_view, std::size_t> positions;
  for (const LabeledEdge& edge : edges_[vertex]) {
    for (const LintLabel& label : edge.labels) {
      if (label.purpose != Purpose::depends_on) continue;
      const auto [position, is_new] = positions.try_emplace(label.reference, items.size());
      if (is_new) items.push_back({&label});
      items[position->second].edges.push_back(&edge);
    }
  }
  return items;
}

std::vector<std::string> LabeledGraph::addresses(const std::vector<Vertex>& vertices) const {
  std::vector<std::string> addresses(vertices.size());
  std::ranges::transform(vertices, addresses.begin(), [&](Vertex vertex) { return node(vertex).address; });
  return addresses;
}

std::vector<Vertex> LabeledGraph::contents(Vertex call) const {
  std::vector<Vertex> inside = children_[call];
  for (std::size_t next = 0; next < inside.size(); ++next) {
    const std::vector<Vertex>& children = children_[inside[next]];
    inside.insert(inside.end(), children.begin(), children.end());
  }
  return inside;
}

bool LabeledGraph::is_inside(Vertex vertex, const std::string& call) const {
  const std::string& module = node(vertex).module;
  return call.empty() ? module.empty() : is_within(module, call);
}

std::vector<Vertex> LabeledGraph::unreached(Vertex from, std::vector<Vertex> targets, const EdgeTest& follow) const {
  std::unordered_set<Vertex> wanted(targets.begin(), targets.end());
  Vertex lowest = size();
  for (const Vertex target : targets) lowest = std::min(lowest, rank_[target]);
  std::unordered_set<Vertex> seen{from};
  std::vector<Vertex> queue{from};
  for (std::size_t next = 0; next < queue.size() && !wanted.empty(); ++next) {
    for (const LabeledEdge& edge : edges_[queue[next]]) {
      if (rank_[edge.to] < lowest || !follow(edge) || !seen.insert(edge.to).second) continue;
      wanted.erase(edge.to);
      queue.push_back(edge.to);
    }
  }
  std::erase_if(targets, [&](Vertex target) { return !wanted.contains(target); });
  return targets;
}

std::vector<Route> LabeledGraph::routes_to_resources(Vertex from, const EdgeTest& follow) const {
  std::unordered_map<Vertex, const LabeledEdge*> reached_by{{from, nullptr}};
  std::vector<Vertex> queue{from};
  std::vector<Route> routes;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const LabeledEdge& edge : edges_[queue[next]]) {
      if (edge.is_only(Purpose::assumed)) continue;
      if (!takes_time(edge.to) || !follow(edge) || !reached_by.emplace(edge.to, &edge).second) continue;
      if (node(edge.to).kind != NodeKind::resource) queue.push_back(edge.to);
      if (!is_built(edge.to)) continue;
      Route& route = routes.emplace_back();
      for (const LabeledEdge* step = &edge; step != nullptr; step = reached_by[step->from]) route.push_back(step);
      std::reverse(route.begin(), route.end());
    }
  }
  return routes;
}

Finding finding_at(const LintLabel& label, std::string address, Problem problem) {
  return {.address = std::move(address),
          .problem = std::move(problem),
          .file = label.place.file,
          .line = label.place.line,
          .cause = label.as_cause()};
}

}  // namespace tfreach::query
