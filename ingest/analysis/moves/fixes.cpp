#include "ingest/analysis/moves/fixes.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

namespace tfreach::ingest::moves {
namespace {

using Group = std::vector<const Relocation*>;

// A statement with another `to`.
struct Correction {
  const Statement* statement = nullptr;
  Steps to;

  bool operator<(const Correction& other) const {
    return std::tie(statement, to) < std::tie(other.statement, other.to);
  }
};

Steps without_tail(const Steps& steps, std::size_t tail) {
  return slice(steps, 0, steps.size() - std::min(tail, steps.size() - 1));
}

// Takes the target back through the hops that it shares with the object, to the statement at which they part.
std::optional<Correction> find_correction(const std::vector<Hop>& hops, Steps target) {
  for (auto hop = hops.rbegin(); hop != hops.rend() && hop->statement != nullptr; ++hop) {
    const Statement& statement = *hop->statement;
    if (auto earlier = undo(statement, target)) {
      target = std::move(*earlier);
      continue;
    }
    const std::size_t scope = statement.scope.size();
    const std::size_t tail = hop->to.size() - scope - statement.to.size();
    if (target.size() <= scope + tail || !starts_with(target, slice(hop->to, 0, scope))) break;
    if (!std::equal(target.rbegin(), target.rbegin() + static_cast<std::ptrdiff_t>(tail), hop->to.rbegin())) break;
    Steps to = slice(target, scope, target.size() - tail);
    if (statement.whole && has_key(hop->to[scope + statement.to.size() - 1].key)) {
      if (std::exchange(to.back().key, {}) != hop->to[scope + statement.to.size() - 1].key) break;
    }
    return Correction{&statement, std::move(to)};
  }
  return std::nullopt;
}

class FixPlanner {
 public:
  FixPlanner(const Workspace& workspace, const Statements& statements, const std::vector<Journey>& journeys,
             const std::vector<Relocation>& relocations, const std::map<InstanceId, int>& chains)
      : instances_(workspace.instances), statements_(statements), journeys_(journeys), chains_(chains) {
    for (InstanceId id{}; id < journeys.size(); ++id) {
      for (const Hop& hop : journeys[id].latest()) ++passengers_[hop.statement];
      for (const Hop& hop : journeys[id].pending) under_way_.insert(hop.statement);
      if (!instances_[id].in_state || journeys[id].address.empty()) continue;
      objects_.emplace(journeys[id].address, id);
      ++block_sizes_[block_of(journeys[id].address)];
    }
    for (const Relocation& relocation : relocations) {
      groups_[relocation.group].push_back(&relocation);
      const Steps& at = journeys[relocation.object].address;
      if (at.back().key == relocation.target.back().key) ++renamed_[{block_of(at), block_of(relocation.target)}];
      if (auto correction = find_correction(journeys[relocation.object].latest(), relocation.target)) {
        ++supporters_[*correction];
        corrections_.emplace(&relocation, std::move(*correction));
      }
    }
  }

  std::vector<MoveFix> plan() {
    for (auto& [id, group] : groups_) {
      ++group_;
      std::sort(group.begin(), group.end(),
                [&](auto* a, auto* b) { return chains_.at(a->object) < chains_.at(b->object); });
      if (std::all_of(group.begin(), group.end(), [&](auto* relocation) { return block_for(*relocation); })) {
        write_blocks(group);
      } else {
        move_in_state(group);
      }
    }
    return std::move(fixes_);
  }

 private:
  static Steps block_of(Steps address) {
    address.back().key = {};
    return address;
  }

  // A statement can only be corrected for all the objects that it moves, in every instance of its module.
  const Correction* correction_for(const Relocation& relocation) {
    const auto found = corrections_.find(&relocation);
    if (found == corrections_.end()) return nullptr;
    return supporters_[found->second] == passengers_[found->second.statement] ? &found->second : nullptr;
  }

  MoveFix edit(const Relocation& relocation, std::string action, const Statement& statement, const Steps& to) const {
    return {chains_.at(relocation.object), group_,    std::move(action),   spell(statement.scope),
            spell(statement.from),         spell(to), spell(statement.to), statement.place};
  }

  // New blocks go in the root module, which can reach every address and is the user's own to edit.
  MoveFix step(const Relocation& relocation, std::string action, const Steps& from, const Steps& to) const {
    return {.chain = chains_.at(relocation.object),
            .group = group_,
            .action = std::move(action),
            .from = spell(from),
            .to = spell(to)};
  }

  MoveFix addition(const Relocation& relocation) {
    const Steps& at = journeys_[relocation.object].address;
    const Steps block = block_of(at);
    const Steps target_block = block_of(relocation.target);
    const bool is_renamed = instances_[relocation.object].action_reason == "delete_because_no_resource_config" &&
                            renamed_[{block, target_block}] == block_sizes_[block] && block_sizes_[target_block] == 0;
    if (is_renamed && relocation.carried == 0) return step(relocation, "add", block, target_block);
    return step(relocation, "add", without_tail(at, relocation.carried),
                without_tail(relocation.target, relocation.carried));
  }

  // Terraform refuses a block whose `from` is still declared, and ignores one whose `from` has left the state.
  std::optional<MoveFix> block_for(const Relocation& relocation) {
    const Journey& journey = journeys_[relocation.object];
    const bool is_steerable = !journey.pending.empty() || !journey.untaken.empty();
    if (const Correction* correction = is_steerable ? correction_for(relocation) : nullptr) {
      const bool is_needless = correction->to == correction->statement->from ||
                               (relocation.surplus && is_undeclared_in_state(relocation.target));
      return edit(relocation, is_needless ? "delete" : "correct", *correction->statement, correction->to);
    }
    const bool is_deleted = instances_[relocation.object].action() == Action::destroy;
    const bool has_unseen_block = journey.pending.size() == 1 && journey.pending.front().statement == nullptr &&
                                  (journey.is_rekeyed() || (!is_deleted && !has_key(journey.address.back().key)));
    if (!has_unseen_block) return is_deleted ? std::optional(addition(relocation)) : std::nullopt;

    const std::size_t tail = relocation.carried;
    MoveFix fix = step(relocation, journey.implied ? "add" : "correct", without_tail(journey.origin(), tail),
                       without_tail(relocation.target, tail));
    if (!journey.implied) fix.old_to = spell(without_tail(journey.address, tail));
    if (fix.from == fix.to || (relocation.surplus && is_undeclared_in_state(relocation.target))) fix.action = "delete";
    if (journey.implied && fix.action == "delete") return std::nullopt;
    return fix;
  }

  bool is_undeclared_in_state(const Steps& address) const {
    const auto found = objects_.find(address);
    return found != objects_.end() && instances_[found->second].action() == Action::destroy;
  }

  void add_once(MoveFix fix) {
    if (fix.action == "delete") fix.to.clear();
    if (written_.insert(fix.module + '\n' + fix.from + '\n' + fix.old_to).second) fixes_.push_back(std::move(fix));
  }

  void write_blocks(const Group& group) {
    for (const Relocation* relocation : group) add_once(*block_for(*relocation));
    // Terraform refuses two blocks with one target, even if one of them matches nothing.
    for (const Relocation* relocation : group) {
      if (relocation->surplus) continue;
      const Correction* own = correction_for(*relocation);
      for (const Statement* rival : statements_.targeting(without_tail(relocation->target, relocation->carried))) {
        const bool is_idle = !under_way_.contains(rival) && (own == nullptr || own->statement != rival);
        if (is_idle) add_once(edit(*relocation, "delete", *rival, {}));
      }
    }
  }

  // The address in the state from which the pending moves lead to the target.
  Steps origin_of_target(const Relocation& relocation) const {
    if (const auto there = objects_.find(relocation.target); there != objects_.end()) {
      return journeys_[there->second].origin();
    }
    Steps target = relocation.target;
    const std::vector<Hop>& hops = journeys_[relocation.object].pending;
    for (auto hop = hops.rbegin(); hop != hops.rend(); ++hop) {
      if (hop->statement != nullptr) {
        target = undo(*hop->statement, target).value_or(target);
      } else if (block_of(target) == block_of(hop->to) && hop->from.back().key == hop->to.back().key) {
        target = hop->from;
        target.back().key = relocation.target.back().key;
      }
    }
    return target;
  }

  Steps parking_for(const Relocation& relocation) const {
    const std::string kind = relocation.carried > 0 ? "module" : instances_[relocation.object].address.type;
    Steps parking{{kind + ".tfreach_parked", {}}};
    const auto is_taken = [&] {
      const auto next = objects_.lower_bound(parking);
      return next != objects_.end() && next->first.front().name == parking.front().name;
    };
    while (is_taken()) parking.front().name += '_';
    return parking;
  }

  void move_in_state(const Group& group) {
    std::map<Steps, std::pair<Steps, const Relocation*>> arrivals;  // by target: from where
    std::set<Steps> occupied;
    for (const Relocation* relocation : group) {
      const Steps from = without_tail(journeys_[relocation->object].origin(), relocation->carried);
      arrivals.try_emplace(without_tail(origin_of_target(*relocation), relocation->carried), from, relocation);
      occupied.insert(from);
    }
    // Fills a vacant address, then the one that this leaves, and so on. An object from `parked` is in the parking.
    const auto fill = [&](Steps vacant, const Steps& parked) {
      while (auto arrival = arrivals.extract(vacant)) {
        const auto& [from, relocation] = arrival.mapped();
        fixes_.push_back(step(*relocation, "state_mv", from == parked ? parking_for(*relocation) : from, vacant));
        vacant = from;
      }
    };
    for (const auto& [target, arrival] : std::map(arrivals)) {
      if (!occupied.contains(target)) fill(target, {});
    }
    while (!arrivals.empty()) {
      const Steps first = arrivals.begin()->first;
      const Relocation& relocation = *arrivals.begin()->second.second;
      fixes_.push_back(step(relocation, "state_mv", first, parking_for(relocation)));
      fill(first, first);
    }
    for (const Relocation* relocation : group) {
      const bool is_spent = relocation->crossed && journeys_[relocation->object].pending.empty();
      if (const Correction* correction = is_spent ? correction_for(*relocation) : nullptr) {
        add_once(edit(*relocation, "amend", *correction->statement, correction->to));
      }
    }
  }

  const ById<InstanceId, RecordedInstance>& instances_;
  const Statements& statements_;
  const std::vector<Journey>& journeys_;
  const std::map<InstanceId, int>& chains_;
  std::map<std::size_t, Group> groups_;
  std::map<Steps, InstanceId> objects_;
  std::map<Steps, std::size_t> block_sizes_;
  std::map<std::pair<Steps, Steps>, std::size_t> renamed_;  // objects that keep their key from one block to another
  std::map<const Statement*, std::size_t> passengers_;
  std::set<const Statement*> under_way_;
  std::map<const Relocation*, Correction> corrections_;
  std::map<Correction, std::size_t> supporters_;
  std::set<std::string> written_;
  int group_ = 0;
  std::vector<MoveFix> fixes_;
};

}  // namespace

std::vector<MoveFix> plan_fixes(const Workspace& workspace, const Statements& statements,
                                const std::vector<Journey>& journeys, const std::vector<Relocation>& relocations,
                                const std::map<InstanceId, int>& chains) {
  return FixPlanner(workspace, statements, journeys, relocations, chains).plan();
}

}  // namespace tfreach::ingest::moves
