#include "ingest/driver/unit_graphs.hpp"

#include <algorithm>
#include <functional>
#include <iterator>

#include "ingest/read/dot/unit_order.hpp"
#include "schema/error.hpp"
#include "store/stated_links.hpp"
#include "store/writer.hpp"

namespace tfreach::ingest {

UnitGraphResult store_unit_graph(store::Writer& writer, const UnitGraph& graph, std::size_t max_size) {
  const KnownWorkspaces known{[&](const std::string& place) { return writer.name_for_place(place); },
                              [&](const std::string& name) { return store::has_workspace(writer.database(), name); }};
  UnitGraphResult result{.path = graph.file.path};
  try {
    const UnitOrder order = read_unit_order(graph, max_size, known);
    std::vector<store::StatedLink> links;
    links.reserve(order.edges.size());
    for (const auto& [dependent, dependency] : order.edges) links.push_back({dependent, "", dependency});
    store::set_unit_order(writer.database(), order.units, links);
    result.units = order.units.size();
    std::copy_if(order.units.begin(), order.units.end(), std::back_inserter(result.absent), std::not_fn(known.has));
  } catch (const WorkspaceError& error) {
    result.error = error.what();
  }
  return result;
}

}  // namespace tfreach::ingest
