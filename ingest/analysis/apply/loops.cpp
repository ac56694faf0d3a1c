#include "ingest/analysis/apply/loops.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "schema/short_loops.hpp"

namespace tfreach::ingest {
namespace {

bool is_removal(const OrderVertex& vertex) {
  return vertex.change != nullptr && vertex.action == vertex.change->removes;
}

// How well a wait serves as the one that closes a loop. The best is first.
enum class Blame { dropped_dependency, dependency_of_removed_block, create_before_destroy, order_of_removal, none };

class LoopExplainer {
 public:
  LoopExplainer(const PlannedApply& plan, const ApplyOrder& order) : plan_(plan), order_(order), uses_(plan.uses()) {}

  std::vector<ApplyStep> explain(std::vector<Vertex> loop) const {
    const auto first = std::ranges::find_if(loop, [&](Vertex at) { return is_removal(order_.vertices[at]); });
    std::rotate(loop.begin(), first, loop.end());
    loop.push_back(loop.front());
    std::vector<ApplyStep> steps;
    std::vector<Blame> blames;
    for (std::size_t from = 0, to = 0; from + 1 < loop.size(); from = to) {
      // Only junctions, and the block of an instance, lie between a step and the wait that has a reason.
      OrderWait wait;
      do {
        if (wait.kind == OrderWait::Kind::none) wait = wait_between(loop[to], loop[to + 1]);
        ++to;
      } while (wait.kind == OrderWait::Kind::none || !order_.vertices[loop[to]].block);
      auto [step, blame] = step_of(order_.vertices[loop[from]], wait, order_.vertices[loop[to]]);
      steps.push_back(std::move(step));
      blames.push_back(blame);
    }
    std::rotate(steps.begin(), steps.begin() + (std::ranges::min_element(blames) - blames.begin()) + 1, steps.end());
    steps.back().closes = true;
    return steps;
  }

 private:
  OrderWait wait_between(Vertex from, Vertex to) const {
    const std::vector<Vertex>& targets = order_.graph[from];
    return order_.waits[from][std::ranges::find(targets, to) - targets.begin()];
  }

  std::pair<ApplyStep, Blame> step_of(const OrderVertex& from, const OrderWait& wait, const OrderVertex& to) const {
    const ApplyBlock& block = plan_.blocks[from.block.value()];
    ApplyStep step{.address = from.change != nullptr ? plan_.objects[from.change->object].address : block.address,
                   .action = from.action,
                   .place = block.place};
    if (wait.kind == OrderWait::Kind::use) {
      step.place = wait.use->place;
      if (wait.use->block == block.provider) step.reason = WaitReason::provider;
    } else if (wait.kind == OrderWait::Kind::provider) {
      step.reason = WaitReason::provider;
    } else if (wait.kind == OrderWait::Kind::same_address) {
      step.reason = WaitReason::replacement;
    } else {
      step.is_dependency = wait.kind == OrderWait::Kind::as_dependency;
      const Blame blame = explain_dependency(step, from, to);
      return {std::move(step), blame};
    }
    return {std::move(step), Blame::none};
  }

  Blame explain_dependency(ApplyStep& step, const OrderVertex& from, const OrderVertex& to) const {
    const NodeId dependent = (step.is_dependency ? to : from).block.value();
    const std::vector<Vertex> path = shortest_path(uses_, dependent, (step.is_dependency ? from : to).block.value());
    const ApplyBlock& block = plan_.blocks[dependent];
    if (path.empty()) {
      step.reason = WaitReason::old_dependency;
      step.place = {};
      return block.is_declared ? Blame::dropped_dependency : Blame::dependency_of_removed_block;
    }
    step.place = std::ranges::find(block.uses, NodeId(path[1]), &BlockUse::block)->place;
    if (!is_removal(from) || is_removal(to)) return Blame::order_of_removal;
    step.reason = WaitReason::create_before_destroy;
    return Blame::create_before_destroy;
  }

  const PlannedApply& plan_;
  const ApplyOrder& order_;
  Digraph uses_;
};

}  // namespace

std::vector<std::vector<Vertex>> loops_of(const ApplyOrder& order) {
  std::vector<bool> removals;
  removals.reserve(order.vertices.size());
  for (const OrderVertex& vertex : order.vertices) removals.push_back(is_removal(vertex));
  std::vector<std::vector<Vertex>> loops;
  std::set<std::set<std::pair<NodeId, ApplyAction>>> seen;
  for (std::vector<Vertex>& loop : short_loops_through(order.graph, removals)) {
    std::set<std::pair<NodeId, ApplyAction>> steps;
    for (const Vertex at : loop) {
      if (const auto block = order.vertices[at].block) steps.emplace(*block, order.vertices[at].action);
    }
    if (seen.insert(std::move(steps)).second) loops.push_back(std::move(loop));
  }
  return loops;
}

std::vector<ApplyStep> explain_loops(const PlannedApply& plan, const ApplyOrder& order) {
  const LoopExplainer explainer(plan, order);
  std::vector<ApplyStep> steps;
  int cycle = 0;
  for (std::vector<Vertex>& loop : loops_of(order)) {
    ++cycle;
    for (ApplyStep& step : explainer.explain(std::move(loop))) steps.emplace_back(std::move(step)).cycle = cycle;
  }
  return steps;
}

}  // namespace tfreach::ingest
