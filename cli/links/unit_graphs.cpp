#include "cli/links/unit_graphs.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/message.hpp"
#include "cli/terminal.hpp"
#include "ingest/read/dot/unit_order.hpp"
#include "store/connection.hpp"
#include "store/stated_links.hpp"

namespace tfreach::cli {
namespace {

// Returns what to tell the user.
std::string store_unit_order(store::Writer& writer, const ingest::UnitGraph& graph, std::size_t max_size) {
  const ingest::KnownWorkspaces known{
      [&](const std::string& place) { return writer.name_for_place(place); },
      [&](const std::string& name) { return store::has_workspace(writer.database(), name); }};
  const ingest::UnitOrder order = ingest::read_unit_order(graph, max_size, known);
  std::vector<store::StatedLink> links;
  links.reserve(order.edges.size());
  for (const auto& [dependent, dependency] : order.edges) links.push_back({dependent, "", dependency});
  store::set_unit_order(writer.database(), order.units, links);

  std::string told = fmt::format("{}: took the order of {} from Terragrunt's graph", graph.file.path,
                                 counted(order.units.size(), "unit"));
  const auto absent = std::find_if_not(order.units.begin(), order.units.end(), known.has);
  if (absent == order.units.end()) return told;
  const auto count = std::count_if(absent, order.units.end(), std::not_fn(known.has));
  return fmt::format("{}; the store has no workspace yet for {} of them, such as {}", told, count, *absent);
}

}  // namespace

bool finish_links(store::Writer& writer, const std::vector<ingest::UnitGraph>& graphs, std::size_t max_size) {
  const auto say = [](Style style, std::string_view label, std::string_view text) {
    print(Channel::err, message_line(style, label, text) + '\n');
  };
  bool all_read = true;
  try {
    for (const ingest::UnitGraph& graph : graphs) {
      try {
        say(Style::dim, "notice:", store_unit_order(writer, graph, max_size));
      } catch (const WorkspaceError& error) {
        say(Style::red, "error:", error.what());
        all_read = false;
      }
    }
    store::remember_loose_readers(writer.database());
  } catch (const SQLite::Exception& failure) {
    throw store::explain(failure, writer.database().getFilename());
  }
  return all_read;
}

}  // namespace tfreach::cli
