#include "query/graph/walk.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "query/graph/gaps.hpp"
#include "query/graph/walk.sql.hpp"
#include "query/json.hpp"

namespace tfreach::query {
namespace {

// The same query against the direction of the edges: `dependent` and `dependency` change places.
std::string mirrored(std::string_view sql) {
  constexpr std::string_view kStem = "dependen";
  std::string result;
  for (std::size_t at = sql.find(kStem); at != std::string_view::npos; at = sql.find(kStem)) {
    result += sql.substr(0, at + kStem.size());
    sql.remove_prefix(at + kStem.size());
    const bool was_dependent = sql.starts_with('t');
    result += was_dependent ? "cy" : "t";
    sql.remove_prefix(was_dependent ? 1 : 2);
  }
  return result.append(sql);
}

// Where one subject holds the other, as a module does, the larger stands for the rest of itself.
std::vector<std::int64_t> nodes_apart(const Subject& subject, const Subject& other) {
  std::vector<std::int64_t> nodes = subject.nodes;
  if (nodes.size() <= other.nodes.size()) return nodes;
  const std::unordered_set<std::int64_t> shared(other.nodes.begin(), other.nodes.end());
  std::erase_if(nodes, [&](std::int64_t node) { return shared.contains(node); });
  return nodes;
}

std::vector<PathStop> trace_back(Session& session, const Table& reached, Row last) {
  std::unordered_map<std::int64_t, std::size_t> rows;
  for (const Row row : reached) rows.emplace(row["id"].integer(), row.index);
  std::vector<PathStop> stops{{last["workspace"].text(), last["address"].text()}};
  std::vector<Hop> hops;
  for (Row row = last;; row = reached[rows.at(row["via_id"].integer())]) {
    stops.push_back({row["via_workspace"].text(), row["via"].text()});
    hops.push_back({row["via_id"].integer(), row["id"].integer()});
    if (row["depth"].integer() == 1) break;
  }
  std::vector<HopLabels> labels = labels_of(session, hops);
  for (std::size_t hop = 0; hop < hops.size(); ++hop) stops[hop + 1].labels = std::move(labels[hop]);
  std::reverse(stops.begin(), stops.end());
  return stops;
}

}  // namespace

Table walk(Session& session, const std::vector<std::int64_t>& nodes, const WalkOptions& options) {
  const Parameters parameters{{"nodes", json_array(nodes)}, {"all", options.all ? 1 : 0}, {"depth", options.depth}};
  if (options.direction == Direction::dependents) return session.ask(embedded::walk_sql, parameters);
  return session.ask(mirrored(embedded::walk_sql), parameters);
}

std::vector<HopLabels> labels_of_walk(Session& session, const Table& reached, Direction direction) {
  std::vector<Hop> hops;
  for (const Row row : reached) {
    hops.push_back(direction == Direction::dependents ? Hop{row["id"].integer(), row["last_id"].integer()}
                                                      : Hop{row["via_id"].integer(), row["first_id"].integer()});
  }
  return labels_of(session, hops);
}

Path find_path(Session& session, const Subject& dependent, const Subject& dependency) {
  const Table reached = walk(session, nodes_apart(dependent, dependency), {Direction::dependencies, true});
  Path path{.workspaces = workspaces_of(dependent, reached), .dead_ends = dead_ends(session, dependent, reached)};
  const std::vector<std::int64_t> nodes = nodes_apart(dependency, dependent);
  const std::unordered_set<std::int64_t> targets(nodes.begin(), nodes.end());
  for (const Row row : reached) {
    if (!targets.contains(row["id"].integer())) continue;
    path.stops = trace_back(session, reached, row);
    break;
  }
  return path;
}

std::vector<std::string> dead_ends(Session& session, const Subject& subject, const Table& reached) {
  std::unordered_set<std::int64_t> met(subject.nodes.begin(), subject.nodes.end());
  for (const Row row : reached) met.insert(row["id"].integer());
  std::vector<std::string> names;
  const Table readers = unlinked_readers(session, workspaces_of(subject, reached));
  for (const Row reader : readers) {
    if (met.contains(reader["id"].integer())) names.push_back(reader["reader"].text());
  }
  return names;
}

std::vector<std::string> workspaces_of(const Subject& subject, const Table& reached) {
  std::set<std::string> names{subject.workspace};
  for (const Row row : reached) names.insert(row["workspace"].text());
  return {names.begin(), names.end()};
}

}  // namespace tfreach::query
