#include "ingest/read/dot/steps.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "ingest/read/dot/apply_loops.hpp"

namespace tfreach::ingest {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return text.starts_with(prefix); });
}

// Where the address ends: at the first space outside a key.
std::size_t end_of_address(std::string_view name) {
  bool in_key = false;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (name[at] == '\\') {
      ++at;
    } else if (name[at] == '"') {
      in_key = !in_key;
    } else if (name[at] == ' ' && !in_key) {
      return at;
    }
  }
  return name.size();
}

// Terraform 0.11 also writes an index as `t.a.0`.
std::optional<Address> parse_step_address(std::string_view text) {
  if (auto address = parse_address(text)) return address;
  const std::size_t dot = text.find_last_not_of("0123456789");
  if (dot == std::string_view::npos || text[dot] != '.') return std::nullopt;
  return parse_address(text.substr(0, dot));
}

bool is_bookkeeping(const Address& address) {
  return address.kind == NodeKind::resource &&
         (address.type == "provisioner" || (address.type == "meta" && address.name == "count-boundary"));
}

// The graph of an apply is not complete, as it leaves out what does not change. It is told by having steps for
// instances beside the `(expand)` steps of their blocks.
bool is_complete(const std::vector<Step>& steps) {
  bool expands = false;
  bool bare = false;
  for (const Step& step : steps) {
    if (step.role == Step::Role::object && is_resource_kind(step.address.kind)) (step.expands ? expands : bare) = true;
  }
  return !(expands && bare);
}

}  // namespace

void add_needed_red_edges(Digraph& graph, std::vector<DotEdge> red) {
  const Components black = strong_components(graph);
  std::erase_if(red, [&](const DotEdge& edge) {
    return black.of[edge.from] == black.of[edge.to] || !shortest_path(graph, edge.from, edge.to).empty();
  });
  for (const DotEdge& edge : red) graph[edge.from].push_back(edge.to);
  for (const DotEdge& edge : red) {
    std::vector<Vertex>& edges = graph[edge.from];
    edges.erase(std::find(edges.begin(), edges.end(), edge.to));
    if (shortest_path(graph, edge.from, edge.to).empty()) edges.push_back(edge.to);
  }
}

StepName split_step_name(std::string_view name) {
  const std::size_t end = end_of_address(name);
  return {parse_step_address(name.substr(0, end)), name.substr(std::min(end + 1, name.size()))};
}

Step read_step(std::string_view name) {
  auto [address, suffix] = split_step_name(name);
  if (!address) return {name == "root" || name == "(execute checks)" ? Step::Role::ignored : Step::Role::junction};
  if (is_bookkeeping(*address)) return {};
  if (suffix == "(close)") return {address->kind == NodeKind::module ? Step::Role::junction : Step::Role::ignored};
  if (starts_with_any(suffix, {"(destroy", "(orphan", "(forget", "(deposed"}) || suffix.ends_with("(destroy)")) {
    return {.in_state = true};
  }
  if (starts_with_any(suffix, {"(report", "(clean up", "(removed", "(import", "(instance", "(plan"})) return {};
  const bool expands = suffix.starts_with("(expand");
  if (expands || suffix.empty() || starts_with_any(suffix, {"(validation", "(assertions", "(prepare", "(disabled"})) {
    return {Step::Role::object, without_keys(std::move(*address)), expands};
  }
  return {Step::Role::junction};
}

StepGraph read_steps(const DotGraph& graph) {
  StepGraph result{.edges = Digraph(graph.names.size())};
  result.steps.reserve(graph.names.size());
  for (const std::string& name : graph.names) result.steps.push_back(read_step(name));
  std::vector<DotEdge> red;
  for (const DotEdge& edge : graph.edges) {
    if (result.steps[edge.from].role == Step::Role::ignored) continue;
    if (result.steps[edge.to].role == Step::Role::ignored) continue;
    if (edge.red) {
      red.push_back(edge);
    } else {
      result.edges[edge.from].push_back(edge.to);
    }
  }
  if (std::ranges::any_of(result.steps, &Step::in_state)) result.apply_cycles = read_apply_loops(graph);
  // The red edges of a cycle at apply would make a false one among the blocks.
  if (!red.empty() && result.apply_cycles.empty()) add_needed_red_edges(result.edges, std::move(red));
  result.complete = is_complete(result.steps);
  return result;
}

}  // namespace tfreach::ingest
