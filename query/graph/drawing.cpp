#include "query/graph/drawing.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "query/gaps/readers.hpp"
#include "schema/reduction.hpp"

namespace tfreach::query {
namespace {

using Ends = std::pair<Vertex, Vertex>;

// A graph, and the part of it to draw.
struct Selection {
  NodeGraph graph;
  std::vector<bool> shown;
  std::vector<bool> subject;
};

Selection select_blocks(Session& session, const DrawingRequest& request) {
  std::vector<std::string> workspaces;
  std::vector<std::int64_t> reached;
  if (request.subject) {
    // A whole workspace is drawn with its neighbours, and anything smaller with all that it is connected to.
    const bool whole = request.subject->kind == Subject::Kind::workspace;
    const auto depth = whole ? std::optional(request.depth.value_or(1)) : request.depth;
    for (const Direction direction : request.directions) {
      const std::vector<ReachedNode> nodes = reach(session, request.subject->nodes, {direction, request.all, depth});
      for (const ReachedNode& node : nodes) reached.push_back(node.id);
      for (std::string& name : workspaces_of(*request.subject, nodes)) workspaces.push_back(std::move(name));
    }
  }
  Selection selection{load_workspaces(session, workspaces)};
  const NodeGraph& graph = selection.graph;
  const std::vector<bool> listed = request.all ? std::vector<bool>(graph.nodes.size(), true) : graph.resources();
  selection.subject.resize(graph.nodes.size());
  selection.shown = request.subject ? selection.subject : listed;
  if (!request.subject) return selection;
  for (const std::int64_t id : reached) selection.shown[graph.vertex_of.at(id)] = true;
  for (const std::int64_t id : request.subject->nodes) {
    const Vertex vertex = graph.vertex_of.at(id);
    selection.shown[vertex] = listed[vertex] || request.subject->nodes.size() == 1;
    selection.subject[vertex] = request.subject->kind != Subject::Kind::workspace;
  }
  return selection;
}

// Adds a box for each shown vertex, and returns its position by vertex.
std::vector<Vertex> add_boxes(Drawing& drawing, const Selection& selection, const std::vector<int>& cycles) {
  std::vector<Vertex> box_of(selection.shown.size());
  for (Vertex vertex = 0; vertex < box_of.size(); ++vertex) {
    if (!selection.shown[vertex]) continue;
    box_of[vertex] = drawing.boxes.size();
    drawing.boxes.push_back({selection.graph.nodes[vertex], cycles[vertex] != 0, selection.subject[vertex]});
  }
  return box_of;
}

// An arrow looks through what is neither shown nor a resource, and carries the labels of the edges that it starts with.
Drawing draw_blocks(Session& session, const DrawingRequest& request) {
  const Selection selection = select_blocks(session, request);
  const NodeGraph& graph = selection.graph;
  const std::vector<int> cycles = number_cycles(graph.edges);
  Drawing drawing;
  const std::vector<Vertex> box_of = add_boxes(drawing, selection, cycles);

  std::vector<bool> transparent(graph.nodes.size());
  for (Vertex vertex = 0; vertex < graph.nodes.size(); ++vertex) {
    transparent[vertex] = !request.all && !selection.shown[vertex] && !graph.nodes[vertex].is_resource();
  }
  LookThrough view(graph.edges, transparent);
  std::vector<std::optional<std::vector<Vertex>>> behind(graph.nodes.size());
  std::vector<Hop> hops;
  std::map<Ends, std::vector<std::size_t>> hops_of;
  for (Vertex from = 0; from < graph.nodes.size(); ++from) {
    if (!selection.shown[from]) continue;
    for (const Vertex first : graph.edges[from]) {
      if (!behind[first]) {
        behind[first] = transparent[first] ? view.successors(first) : std::vector{first};
        std::erase_if(*behind[first], [&](Vertex to) { return !selection.shown[to]; });
      }
      for (const Vertex to : *behind[first]) hops_of[{from, to}].push_back(hops.size());
      if (!behind[first]->empty()) hops.push_back({graph.nodes[from].id, graph.nodes[first].id});
    }
  }
  const std::vector<HopLabels> labels = labels_of(session, hops);
  for (const auto& [ends, first_hops] : hops_of) {
    const auto [from, to] = ends;
    Drawing::Arrow arrow{box_of[from], box_of[to], {}, cycles[from] != 0 && cycles[from] == cycles[to]};
    for (const std::size_t hop : first_hops)
      arrow.labels.insert(arrow.labels.end(), labels[hop].begin(), labels[hop].end());
    drawing.arrows.push_back(std::move(arrow));
  }
  return drawing;
}

int gravity(const Action& action) {
  if (action == Action::none) return 0;
  return action == Action::replace ? 4 : action == Action::destroy ? 3 : action == Action::create ? 2 : 1;
}

// What stands for a box at the level of modules: the call around it, or in the root module the box itself.
GraphNode stand_in(const GraphNode& node) {
  if (node.module.empty() && node.kind != NodeKind::module) return node;
  return {.workspace = node.workspace,
          .address = node.kind == NodeKind::module ? node.address : node.module,
          .kind = NodeKind::module};
}

Drawing merge_modules(const Drawing& blocks) {
  std::map<std::pair<std::string, std::string>, std::vector<Vertex>> groups;
  for (Vertex box = 0; box < blocks.boxes.size(); ++box) {
    const GraphNode node = stand_in(blocks.boxes[box].node);
    groups[{node.workspace, node.address}].push_back(box);
  }
  Drawing drawing;
  std::vector<Vertex> group_of(blocks.boxes.size());
  for (const auto& [name, members] : groups) {
    Drawing::Box group{stand_in(blocks.boxes[members.front()].node)};
    for (const Vertex member : members) {
      const Drawing::Box& box = blocks.boxes[member];
      group_of[member] = drawing.boxes.size();
      group.in_cycle |= box.in_cycle;
      group.is_subject |= box.is_subject;
      if (gravity(box.node.action) > gravity(group.node.action)) group.node.action = box.node.action;
    }
    drawing.boxes.push_back(std::move(group));
  }
  std::map<Ends, Drawing::Arrow> arrows;
  for (const Drawing::Arrow& arrow : blocks.arrows) {
    const Vertex from = group_of[arrow.dependent];
    const Vertex to = group_of[arrow.dependency];
    if (from == to && drawing.boxes[from].node.kind == NodeKind::module) continue;
    Drawing::Arrow& merged = arrows.try_emplace({from, to}, Drawing::Arrow{from, to}).first->second;
    merged.in_cycle |= arrow.in_cycle;
    merged.labels.insert(merged.labels.end(), arrow.labels.begin(), arrow.labels.end());
  }
  for (auto& [ends, arrow] : arrows) drawing.arrows.push_back(std::move(arrow));
  return drawing;
}

void select_around(Selection& selection, const DrawingRequest& request) {
  const NodeGraph& graph = selection.graph;
  for (Vertex start = 0; start < graph.nodes.size(); ++start) {
    if (graph.nodes[start].workspace != request.subject->workspace) continue;
    selection.subject[start] = true;
    for (const Direction direction : request.directions) {
      const Digraph edges = direction == Direction::dependencies ? graph.edges : reversed(graph.edges);
      for (const Vertex vertex : reachable(edges, start, request.depth.value_or(edges.size()))) {
        selection.shown[vertex] = true;
      }
    }
  }
}

Drawing draw_workspaces(Session& session, const DrawingRequest& request) {
  auto [graph, links] = load_workspace_graph(session);
  const std::vector<int> cycles = number_cycles(graph.edges);
  Selection selection{std::move(graph), std::vector<bool>(cycles.size(), !request.subject),
                      std::vector<bool>(cycles.size())};
  if (request.subject) select_around(selection, request);
  Drawing drawing;
  const std::vector<Vertex> box_of = add_boxes(drawing, selection, cycles);
  std::optional<Ends> last;
  for (const auto& [from, to, kind] : links) {
    if (!selection.shown[from] || !selection.shown[to]) continue;
    if (std::exchange(last, Ends{from, to}) != Ends{from, to}) {
      drawing.arrows.push_back({box_of[from], box_of[to], {}, cycles[from] != 0 && cycles[from] == cycles[to]});
    }
    drawing.arrows.back().labels.push_back({.kind = kind});
  }
  return drawing;
}

// Arrows between boxes that reach each other all stay.
void drop_implied_arrows(Drawing& drawing) {
  Digraph whole(drawing.boxes.size());
  for (const Drawing::Arrow& arrow : drawing.arrows) whole[arrow.dependent].push_back(arrow.dependency);
  const Components components = strong_components(whole);
  Digraph kept(whole.size());
  std::vector<Proposal> others;
  for (Vertex from = 0; from < whole.size(); ++from) {
    others.push_back({from});
    for (const Vertex to : whole[from])
      (components.of[from] == components.of[to] ? kept[from] : others[from].to).push_back(to);
  }
  drop_implied(kept, others);
  std::erase_if(drawing.arrows, [&](const Drawing::Arrow& arrow) {
    const std::vector<Vertex>& needed = others[arrow.dependent].to;
    return components.of[arrow.dependent] != components.of[arrow.dependency] &&
           !std::binary_search(needed.begin(), needed.end(), arrow.dependency);
  });
}

}  // namespace

Drawing draw(Session& session, const DrawingRequest& request) {
  Drawing drawing =
      request.level == Level::workspace ? draw_workspaces(session, request) : draw_blocks(session, request);
  if (request.level == Level::module) drawing = merge_modules(drawing);
  if (request.reduce) drop_implied_arrows(drawing);
  std::set<std::string> workspaces;
  if (request.subject) workspaces.insert(request.subject->workspace);
  for (const Drawing::Box& box : drawing.boxes) workspaces.insert(box.node.workspace);
  drawing.gaps = gaps_with_links(session, {workspaces.begin(), workspaces.end()});
  if (request.subject && std::ranges::count(request.directions, Direction::dependents) > 0) {
    append(drawing.gaps.all,
           possible_readers(session, {request.subject->workspace}, downstream_of(session, request.subject->nodes)));
  }
  return drawing;
}

}  // namespace tfreach::query
