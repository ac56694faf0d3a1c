#include "query/graph/wave_savings.hpp"

namespace tfreach::query {

WaveSavings::WaveSavings(Session& session, const std::string& workspace)
    : graph_(load_workspaces(session, {workspace})), waves_(graph_.edges, graph_.resources()) {}

Saving WaveSavings::without(const std::vector<Hop>& hops) const {
  std::set<std::pair<Vertex, Vertex>> edges;
  for (const Hop& hop : hops) edges.emplace(graph_.vertex_of.at(hop.dependent), graph_.vertex_of.at(hop.dependency));
  return waves_.saving_without(edges);
}

}  // namespace tfreach::query
