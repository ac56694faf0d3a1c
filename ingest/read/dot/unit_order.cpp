#include "ingest/read/dot/unit_order.hpp"

#include <algorithm>
#include <filesystem>

#include "ingest/read/dot/parser.hpp"

namespace tfreach::ingest {
namespace {

using UnitNames = std::vector<std::string>;

std::string unit_path(const std::string& directory, const std::string& unit) {
  std::string path = (std::filesystem::path(directory) / unit).lexically_normal().string();
  if (path.size() > 1 && path.ends_with('/')) path.pop_back();
  return path;
}

// The ways in which the units may be named as workspaces, likeliest first. Terragrunt prints paths relative to where it
// ran, and older releases absolute ones, of another machine perhaps.
std::vector<UnitNames> possible_namings(const UnitNames& units, const std::string& directory) {
  std::vector<UnitNames> namings;
  const auto add = [&](const std::string& under, std::size_t skipped) {
    UnitNames& names = namings.emplace_back();
    for (const std::string& unit : units) names.push_back(unit_path(under, unit.substr(skipped)));
  };
  const std::string_view first = units.front();
  for (std::size_t end = first.size(); first.starts_with('/') && end-- > 0;) {
    const auto shares = [&](const std::string& unit) { return unit.starts_with(first.substr(0, end + 1)); };
    if (first[end] == '/' && std::all_of(units.begin(), units.end(), shares)) add("", end + 1);
  }
  add(directory, 0);
  add("", 0);
  return namings;
}

}  // namespace

UnitOrder read_unit_order(const UnitGraph& graph, std::size_t max_size, const KnownWorkspaces& known) {
  const Document document = load_document(graph.file, max_size);
  const DotGraph dot = parse_dot(document.text, document.name);
  UnitOrder order;
  if (dot.names.empty()) return order;
  std::ptrdiff_t most = -1;
  for (UnitNames& names : possible_namings(dot.names, graph.directory)) {
    const std::ptrdiff_t count = std::count_if(names.begin(), names.end(), known.has);
    if (count <= most) continue;
    most = count;
    order.units = std::move(names);
  }
  for (std::size_t i = 0; i < dot.names.size(); ++i) {
    order.units[i] = known.name_at(unit_path(graph.place, dot.names[i])).value_or(order.units[i]);
  }
  for (const DotEdge& edge : dot.edges) order.edges.emplace_back(order.units[edge.from], order.units[edge.to]);
  return order;
}

}  // namespace tfreach::ingest
