#include "ingest/read/dot/apply_loops.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "ingest/read/dot/steps.hpp"
#include "schema/short_loops.hpp"

namespace tfreach::ingest {
namespace {

// Nothing for a step that closes a provider or has no address, since those lie on no loop.
std::optional<ApplyStep> read_apply_step(std::string_view name) {
  auto [address, suffix] = split_step_name(name);
  if (!address || (suffix == "(close)" && address->kind != NodeKind::module)) return std::nullopt;
  ApplyStep step{.address = std::move(*address), .action = ApplyAction::evaluate, .reason = WaitReason::graph};
  if (!is_resource_kind(step.address.kind)) return step;
  if (suffix.empty()) step.action = step.address.kind == NodeKind::resource ? ApplyAction::update : ApplyAction::read;
  if (suffix.starts_with("(forget")) step.action = ApplyAction::forget;
  if (suffix.starts_with("(destroy")) {
    step.action = suffix.starts_with("(destroy deposed") ? ApplyAction::destroy_deposed : ApplyAction::destroy;
  }
  return step;
}

bool removes_object(const ApplyStep& step) {
  using enum ApplyAction;
  return step.action == destroy || step.action == destroy_deposed || step.action == forget;
}

// One removal waits for another because the state records a dependency between them. This says what the source has of
// that dependency. The later the case, the surer it is that the dependency is an old one.
enum class Staleness { still_there, dependent_is_gone, dropped_from_dependent };

class ApplyGraphReader {
 public:
  ApplyGraphReader(const DotGraph& dot, std::vector<std::optional<ApplyStep>> steps)
      : dot_(dot), steps_(std::move(steps)), black_(steps_.size()), removals_(steps_.size()) {
    std::set<Address> destroyed;
    for (Vertex at = 0; at < steps_.size(); ++at) {
      if (!steps_[at]) continue;
      removals_[at] = removes_object(step(at));
      if (removals_[at]) {
        destroyed.insert(step(at).address);
      } else if (step(at).action == ApplyAction::evaluate) {
        evaluations_[step(at).address] = at;
      }
    }
    for (std::optional<ApplyStep>& one : steps_) {
      if (!one || one->action != ApplyAction::update || !destroyed.contains(one->address)) continue;
      one->action = ApplyAction::create;
      replaced_.insert(one->address);
    }
  }

  std::vector<ApplyStep> run() && {
    std::vector<ApplyStep> found;
    std::set<std::set<std::pair<Address, ApplyAction>>> seen;
    for (const std::vector<Vertex>& loop : find_loops()) {
      std::set<std::pair<Address, ApplyAction>> blocks;
      for (const Vertex at : loop) blocks.emplace(without_keys(step(at).address), step(at).action);
      if (!seen.insert(std::move(blocks)).second) continue;
      for (ApplyStep& one : explain(loop)) found.emplace_back(std::move(one)).cycle = static_cast<int>(seen.size());
    }
    return found;
  }

 private:
  const ApplyStep& step(Vertex at) const { return steps_[at].value(); }

  std::optional<Vertex> block_of(Vertex at) const {
    const auto found = evaluations_.find(without_keys(step(at).address));
    return found == evaluations_.end() ? std::nullopt : std::optional(found->second);
  }

  // Whether Terraform's rules allow this edge, which `-draw-cycles` may have made up.
  bool can_be_real(const DotEdge& edge) const {
    const ApplyStep& from = step(edge.from);
    const ApplyStep& to = step(edge.to);
    if (removals_[edge.from]) {
      if (removals_[edge.to]) return without_keys(from.address) != without_keys(to.address);
      if (to.action == ApplyAction::evaluate) return to.address.kind == NodeKind::provider;
      return from.action == ApplyAction::destroy_deposed || !replaced_.contains(from.address);
    }
    if (from.action == ApplyAction::evaluate) return !removals_[edge.to] && block_of(edge.to) != edge.from;
    if (removals_[edge.to]) return to.action != ApplyAction::destroy_deposed;
    // An instance refers to nothing that its block does not.
    const std::optional<Vertex> block = block_of(edge.from);
    return !block || block == edge.to || std::ranges::count(drawn_[*block], edge.to) > 0;
  }

  // A loop of black edges is certain. A cycle without one needs some of its red edges.
  std::vector<std::vector<Vertex>> find_loops() {
    std::vector<DotEdge> red;
    drawn_.resize(steps_.size());
    for (const DotEdge& edge : dot_.edges) {
      if (!steps_[edge.from] || !steps_[edge.to]) continue;
      drawn_[edge.from].push_back(edge.to);
      edge.red ? red.push_back(edge) : black_[edge.from].push_back(edge.to);
    }
    std::erase_if(red, [&](const DotEdge& edge) { return !can_be_real(edge); });
    references_ = black_;
    for (const DotEdge& edge : red) references_[edge.from].push_back(edge.to);
    for (auto& edges : references_) std::erase_if(edges, [&](Vertex to) { return removals_[to]; });

    const Components cycles = strong_components(drawn_);
    std::vector<bool> is_shown(cycles.count);
    for (const auto& loop : short_loops_through(black_, removals_)) is_shown[cycles.of[loop.front()]] = true;
    std::erase_if(red, [&](const DotEdge& edge) { return is_shown[cycles.of[edge.from]]; });
    Digraph graph = black_;
    add_needed_red_edges(graph, std::move(red));
    return short_loops_through(graph, removals_);
  }

  Staleness staleness(Vertex dependency, Vertex dependent) const {
    using enum Staleness;
    if (!removals_[dependency] || !removals_[dependent]) return still_there;
    const std::optional<Vertex> from = block_of(dependent);
    const std::optional<Vertex> to = block_of(dependency);
    if (!from) return dependent_is_gone;
    return to && !shortest_path(references_, *from, *to).empty() ? still_there : dropped_from_dependent;
  }

  // The loop's steps, turned so that the stalest dependency closes it.
  std::vector<ApplyStep> explain(const std::vector<Vertex>& loop) const {
    std::vector<ApplyStep> steps;
    std::vector<Staleness> ranks;
    for (std::size_t at = 0; at < loop.size(); ++at) {
      ApplyStep& one = steps.emplace_back(step(loop[at]));
      ranks.push_back(staleness(loop[at], loop[(at + 1) % loop.size()]));
      if (ranks.back() == Staleness::still_there) continue;
      one.reason = WaitReason::old_dependency;
      one.is_dependency = true;
    }
    if (const auto stalest = std::ranges::max_element(ranks); *stalest != Staleness::still_there) {
      std::rotate(steps.begin(), steps.begin() + (stalest - ranks.begin()) + 1, steps.end());
      steps.back().closes = true;
    }
    return steps;
  }

  const DotGraph& dot_;
  std::vector<std::optional<ApplyStep>> steps_;
  Digraph black_;
  Digraph drawn_;       // in either colour
  Digraph references_;  // those that may be real, and lead to no removal
  std::vector<bool> removals_;
  std::map<Address, Vertex> evaluations_;
  std::set<Address> replaced_;
};

}  // namespace

std::vector<ApplyStep> read_apply_loops(const DotGraph& graph) {
  std::vector<std::optional<ApplyStep>> steps;
  steps.reserve(graph.names.size());
  for (const std::string& name : graph.names) steps.push_back(read_apply_step(name));
  return ApplyGraphReader(graph, std::move(steps)).run();
}

}  // namespace tfreach::ingest
