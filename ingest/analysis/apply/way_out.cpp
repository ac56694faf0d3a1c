#include "ingest/analysis/apply/way_out.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

#include "ingest/analysis/apply/loops.hpp"
#include "ingest/analysis/apply/order.hpp"

namespace tfreach::ingest {
namespace {

constexpr std::size_t kMaxCandidates = 12;  // blocks that are tried as the next target
// A trial works out two orders. Their number is bounded by the size of the plan, so the search takes bounded time.
constexpr std::size_t kSearchWork = 4'000'000;
constexpr std::size_t kMinTrials = 2 * kMaxCandidates;

// An apply with targets, and what it leaves.
struct Split {
  std::vector<NodeId> targets;
  ObjectChanges first;
  ObjectChanges rest;
  std::size_t steps_in_loops = 0;  // of the rest
  std::size_t lost_flags = 0;      // replacements that now destroy first
  std::size_t stranded = 0;        // objects that stay, and that the first apply takes a dependency from

  auto cost() const { return std::tuple(steps_in_loops, lost_flags, stranded, first.size()); }
};

class WayOutSearch {
 public:
  explicit WayOutSearch(const PlannedApply& plan) : plan_(plan) {
    constexpr std::size_t kWorkPerObject = 4;
    std::size_t size = plan.blocks.size() + 1;
    for (const ApplyObject& object : plan.objects) size += kWorkPerObject + object.recorded.size();
    trials_left_ = std::max(kMinTrials, kSearchWork / size);
  }

  // Each round adds the best target to the apply at hand, or starts another where that would have a loop itself.
  std::vector<ApplyTarget> run() && {
    ObjectChanges pending = plan_.changes;
    Split split{.rest = pending, .steps_in_loops = count_steps_in_loops(order_apply(plan_, pending))};
    while (split.steps_in_loops > 0) {
      if (std::optional<Split> better = with_another_target(split, pending)) {
        split = std::move(*better);
      } else if (split.targets.empty()) {
        return {};
      } else {
        finish_apply(split);
        pending = split.rest;
        split.targets.clear();
      }
    }
    finish_apply(split);
    return std::move(found_);
  }

 private:
  ById<NodeId, bool> with_all_used(std::vector<NodeId> nodes) const {
    ById<NodeId, bool> reached(plan_.blocks.size());
    while (!nodes.empty()) {
      const NodeId node = nodes.back();
      nodes.pop_back();
      if (reached[node]) continue;
      reached[node] = true;
      for (const BlockUse& use : plan_.blocks[node].uses) nodes.push_back(use.block);
    }
    return reached;
  }

  std::vector<NodeId> candidates(const ObjectChanges& changes) const {
    const ApplyOrder order = order_apply(plan_, changes);
    std::vector<NodeId> blocks;
    for (const std::vector<Vertex>& loop : loops_of(order)) {
      for (const Vertex at : loop) {
        const ObjectChange* change = order.vertices[at].change;
        if (change == nullptr || std::ranges::count(blocks, plan_.block_of(*change)) > 0) continue;
        blocks.push_back(plan_.block_of(*change));
        if (blocks.size() == kMaxCandidates) return blocks;
      }
    }
    return blocks;
  }

  std::optional<Split> with_another_target(const Split& so_far, const ObjectChanges& pending) {
    std::optional<Split> best;
    for (const NodeId block : candidates(so_far.rest)) {
      if (trials_left_ == 0) break;
      --trials_left_;
      std::vector<NodeId> targets = so_far.targets;
      targets.push_back(block);
      Split split = split_at(std::move(targets), pending);
      if (misses_a_trigger(split) || count_steps_in_loops(order_apply(plan_, split.first)) > 0) continue;
      split.steps_in_loops = count_steps_in_loops(order_apply(plan_, split.rest));
      if (split.steps_in_loops < so_far.steps_in_loops && (!best || split.cost() < best->cost())) {
        best = std::move(split);
      }
    }
    return best;
  }

  Split split_at(std::vector<NodeId> targets, const ObjectChanges& pending) const {
    const ById<NodeId, bool> taken = with_all_used(targets);
    Split split{std::move(targets)};
    for (const ObjectChange& change : pending) {
      (taken[plan_.block_of(change)] ? split.first : split.rest).push_back(change);
    }
    drop_lost_flags(split, taken);
    ById<NodeId, bool> removed(plan_.blocks.size());
    for (const ObjectChange& change : split.first) {
      if (change.removes) removed[plan_.block_of(change)] = true;
    }
    split.stranded = std::ranges::count_if(split.rest, [&](const ObjectChange& change) {
      return change.makes &&
             std::ranges::any_of(plan_.objects[change.object].recorded, [&](NodeId node) { return removed[node]; });
    });
    return split;
  }

  // create_before_destroy spreads only from the blocks that an apply takes.
  void drop_lost_flags(Split& split, const ById<NodeId, bool>& taken) const {
    std::vector<NodeId> inside;
    std::vector<NodeId> outside;
    for (NodeId node{}; node < plan_.blocks.size(); ++node) {
      if (plan_.blocks[node].create_before_destroy) (taken[node] ? inside : outside).push_back(node);
    }
    const ById<NodeId, bool> keeps = with_all_used(std::move(inside));
    const ById<NodeId, bool> had = with_all_used(std::move(outside));
    for (ObjectChange& change : split.first) {
      const NodeId block = plan_.block_of(change);
      if (!change.makes || change.removes != ApplyAction::destroy_deposed || keeps[block] || !had[block]) continue;
      change.removes = ApplyAction::destroy;
      change.create_before_destroy = false;
      ++split.lost_flags;
    }
  }

  // `replace_triggered_by` fires only in the plan that changes what it names, so the two must stay together.
  bool misses_a_trigger(const Split& split) const {
    ById<NodeId, bool> changed(plan_.blocks.size());
    for (const ObjectChange& change : split.first) changed[plan_.block_of(change)] = true;
    return std::ranges::any_of(split.rest, [&](const ObjectChange& change) {
      return change.makes && change.removes &&
             std::ranges::any_of(plan_.blocks[plan_.block_of(change)].uses,
                                 [&](const BlockUse& use) { return use.is_trigger && changed[use.block]; });
    });
  }

  // A target names a block in one instance of its module.
  void finish_apply(const Split& split) {
    std::set<Address> addresses;
    for (const ObjectChange& change : split.first) {
      if (std::ranges::count(split.targets, plan_.block_of(change)) == 0) continue;
      Address address = plan_.objects[change.object].address;
      address.key = {};
      addresses.insert(std::move(address));
    }
    const int apply = found_.empty() ? 1 : found_.back().apply + 1;
    for (const Address& address : addresses) found_.push_back({apply, address});
  }

  const PlannedApply& plan_;
  std::size_t trials_left_ = 0;
  std::vector<ApplyTarget> found_;
};

}  // namespace

std::vector<ApplyTarget> find_way_out(const PlannedApply& plan) { return WayOutSearch(plan).run(); }

}  // namespace tfreach::ingest
