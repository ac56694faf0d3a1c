#include "query/blast/apply_order.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "schema/digraph.hpp"
#include "store/ids.hpp"

namespace tfreach::query {
namespace {

// Each workspace has an edge to those that it waits for.
struct WorkspaceWaits {
  std::vector<std::string> names;  // by vertex
  Digraph edges;
};

WorkspaceWaits waits_of(const Start& start, const std::vector<Arrival>& arrivals) {
  std::map<std::int64_t, std::string_view> names;
  std::map<std::string_view, Vertex> vertices;
  for (const Arrival& arrival : arrivals) names.try_emplace(store::workspace_of(arrival.id), arrival.workspace);
  for (const auto& [id, name] : names) vertices.try_emplace(name);
  for (const auto& [reader, read] : start.reads) vertices.insert({{reader, 0}, {read, 0}});
  WorkspaceWaits waits{.edges = Digraph(vertices.size())};
  for (auto& [name, vertex] : vertices) {
    vertex = static_cast<Vertex>(waits.names.size());
    waits.names.emplace_back(name);
  }
  for (const auto& [reader, read] : start.reads) waits.edges[vertices[reader]].push_back(vertices[read]);
  for (const Arrival& arrival : arrivals) {
    const std::int64_t producer = store::workspace_of(arrival.via);
    // No plan reads a pasted copy, so one does not change the order in which the edited workspaces were evaluated.
    const bool is_ordered = start.is_edit && start.has_plan(arrival.id) && arrival.link == LinkKind::pasted;
    if (arrival.via != 0 && producer != store::workspace_of(arrival.id) && !is_ordered)
      waits.edges[vertices[arrival.workspace]].push_back(vertices[names[producer]]);
  }
  return waits;
}

}  // namespace

ApplyOrder::ApplyOrder(const Start& start, const std::vector<Arrival>& arrivals) : is_edit_(start.is_edit) {
  const WorkspaceWaits waits = waits_of(start, arrivals);
  workspaces_ = waits.names;
  const Components components = strong_components(waits.edges);
  const Digraph condensed = condense(waits.edges, components);
  std::vector<std::size_t> step(components.count);
  for (Vertex component = 0; component < components.count; ++component) {
    for (const Vertex earlier : condensed[component]) step[component] = std::max(step[component], step[earlier] + 1);
  }
  const std::vector<int> cycles = number_cycles(waits.edges);
  for (Vertex vertex = 0; vertex < workspaces_.size(); ++vertex) {
    const std::string& name = workspaces_[vertex];
    // Of workspaces that do not wait for each other, those with a subject come first.
    const bool has_subject = std::ranges::find(start.workspaces, name) != start.workspaces.end();
    ranks_[name] = 2 * step[components.of[vertex]] + (has_subject ? 0 : 1);
    if (cycles[vertex] != 0) on_cycles_.push_back(name);
  }
}

std::vector<Effect> ApplyOrder::sorted(std::vector<Effect> effects) const {
  std::vector<std::size_t> ranks(effects.size());
  for (std::size_t at = 0; at < effects.size(); ++at) ranks[at] = rank_of(effects[at].workspace);
  // A preview reads like a plan, which has `[2]` before `[10]`.
  std::vector<Address> addresses(is_edit_ ? effects.size() : 0);
  for (std::size_t at = 0; at < addresses.size(); ++at)
    addresses[at] = parse_address(effects[at].address).value_or(Address());
  const auto key = [&](std::size_t at) { return std::tie(ranks[at], effects[at].workspace, effects[at].depth); };
  std::vector<std::size_t> order(effects.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](std::size_t a, std::size_t b) {
    if (key(a) != key(b)) return key(a) < key(b);
    return is_edit_ ? addresses[a] < addresses[b] : effects[a].address < effects[b].address;
  });

  std::vector<std::size_t> position(effects.size());
  for (std::size_t at = 0; at < order.size(); ++at) position[order[at]] = at;
  std::vector<Effect> in_order;
  in_order.reserve(effects.size());
  for (const std::size_t at : order) {
    Effect& effect = in_order.emplace_back(std::move(effects[at]));
    if (effect.via) effect.via = position[*effect.via];
  }
  return in_order;
}

// A workspace that no arrival reaches, as when its plan only creates objects, waits for nothing.
std::size_t ApplyOrder::rank_of(const std::string& workspace) const {
  const auto found = ranks_.find(workspace);
  return found == ranks_.end() ? 0 : found->second;
}

}  // namespace tfreach::query
