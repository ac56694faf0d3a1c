#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

#include "ingest/analysis/moves/report.hpp"

namespace tfreach::ingest::moves {
namespace {

using Group = std::vector<const Misplacement*>;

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

// Finds the statement that sends the object astray. Going back from the last hop, it undoes on the target each
// statement that leads there too. The first that does not is the one to correct.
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
  FixPlanner(const Workspace& workspace, const Summaries& summaries, const Misplacements& found)
      : workspace_(workspace), summaries_(summaries) {
    for (InstanceId id{}; id < summaries.size(); ++id) {
      for (const Hop& hop : summaries[id].chain->latest()) ++objects_moved_[hop.statement];
      for (const Hop& hop : summaries[id].chain->planned) planned_.insert(hop.statement);
      if (!workspace_.instances[id].in_state || summaries[id].address.empty()) continue;
      objects_.emplace(summaries[id].address, id);
      ++block_sizes_[block_of(summaries[id].address)];
    }
    for (const Misplacement& misplaced : found.objects) {
      groups_[misplaced.group].push_back(&misplaced);
      const Steps& at = summaries[misplaced.object].address;
      if (at.back().key == misplaced.target.back().key) ++renamed_[{block_of(at), block_of(misplaced.target)}];
      if (auto correction = find_correction(summaries[misplaced.object].chain->latest(), misplaced.target)) {
        ++objects_corrected_[*correction];
        corrections_.emplace(&misplaced, std::move(*correction));
      }
    }
  }

  std::vector<MoveFix> plan() {
    for (auto& [id, group] : groups_) {
      ++group_;
      std::sort(group.begin(), group.end(), [](auto* a, auto* b) { return a->chain < b->chain; });
      if (std::all_of(group.begin(), group.end(), [&](auto* misplaced) { return block_for(*misplaced); })) {
        write_blocks(group);
      } else {
        move_in_state(group);
      }
    }
    return std::move(fixes_);
  }

 private:
  Steps origin(InstanceId object) const { return steps_of(workspace_.state_address(object)); }

  static Steps block_of(Steps address) {
    address.back().key = {};
    return address;
  }

  // A statement can only be corrected for all the objects that it moves, in every instance of its module.
  const Correction* correction_for(const Misplacement& misplaced) {
    const auto found = corrections_.find(&misplaced);
    if (found == corrections_.end()) return nullptr;
    return objects_corrected_[found->second] == objects_moved_[found->second.statement] ? &found->second : nullptr;
  }

  MoveFix edit(const Misplacement& misplaced, FixAction action, const Statement& statement, const Steps& to) const {
    return {misplaced.chain,     group_,         action, spell(statement.scope), spell(statement.from), spell(to),
            spell(statement.to), statement.place};
  }

  // New blocks go in the root module, which can reach every address and is the user's own to edit.
  MoveFix step(const Misplacement& misplaced, FixAction action, const Steps& from, const Steps& to) const {
    return {.chain = misplaced.chain, .group = group_, .action = action, .from = spell(from), .to = spell(to)};
  }

  MoveFix addition(const Misplacement& misplaced) {
    const Steps& at = summaries_[misplaced.object].address;
    const Steps block = block_of(at);
    const Steps target_block = block_of(misplaced.target);
    const bool is_renamed =
        workspace_.instances[misplaced.object].action_reason == "delete_because_no_resource_config" &&
        renamed_[{block, target_block}] == block_sizes_[block] && block_sizes_[target_block] == 0;
    if (is_renamed && misplaced.below_module == 0) return step(misplaced, FixAction::add, block, target_block);
    return step(misplaced, FixAction::add, without_tail(at, misplaced.below_module),
                without_tail(misplaced.target, misplaced.below_module));
  }

  // Terraform refuses a block whose `from` is still declared, and ignores one whose `from` has left the state.
  std::optional<MoveFix> block_for(const Misplacement& misplaced) {
    const Chain& chain = *summaries_[misplaced.object].chain;
    const Steps& address = summaries_[misplaced.object].address;
    const bool has_pending_hop = !chain.planned.empty() || !chain.unplanned.empty();
    if (const Correction* correction = has_pending_hop ? correction_for(misplaced) : nullptr) {
      const bool is_needless = correction->to == correction->statement->from ||
                               (misplaced.unwanted && is_undeclared_in_state(misplaced.target));
      return edit(misplaced, is_needless ? FixAction::delete_block : FixAction::correct, *correction->statement,
                  correction->to);
    }
    const bool is_deleted = workspace_.instances[misplaced.object].action() == Action::destroy;
    const bool has_unseen_block = chain.planned.size() == 1 && chain.planned.front().statement == nullptr &&
                                  (chain.is_rekeyed() || (!is_deleted && !has_key(address.back().key)));
    if (!has_unseen_block) return is_deleted ? std::optional(addition(misplaced)) : std::nullopt;

    const std::size_t tail = misplaced.below_module;
    MoveFix fix = step(misplaced, chain.implied ? FixAction::add : FixAction::correct,
                       without_tail(origin(misplaced.object), tail), without_tail(misplaced.target, tail));
    if (!chain.implied) fix.old_to = spell(without_tail(address, tail));
    if (fix.from == fix.to || (misplaced.unwanted && is_undeclared_in_state(misplaced.target)))
      fix.action = FixAction::delete_block;
    if (chain.implied && fix.action == FixAction::delete_block) return std::nullopt;
    return fix;
  }

  bool is_undeclared_in_state(const Steps& address) const {
    const auto found = objects_.find(address);
    return found != objects_.end() && workspace_.instances[found->second].action() == Action::destroy;
  }

  void add_once(MoveFix fix) {
    if (fix.action == FixAction::delete_block) fix.to.clear();
    if (written_.insert(fix.module + '\n' + fix.from + '\n' + fix.old_to).second) fixes_.push_back(std::move(fix));
  }

  void write_blocks(const Group& group) {
    for (const Misplacement* misplaced : group) add_once(*block_for(*misplaced));
    // Terraform refuses two blocks with one target, even if one of them matches nothing.
    for (const Misplacement* misplaced : group) {
      if (misplaced->unwanted) continue;
      const Correction* own = correction_for(*misplaced);
      for (const Statement* rival :
           workspace_.moves.statements().targeting(without_tail(misplaced->target, misplaced->below_module))) {
        const bool is_idle = !planned_.contains(rival) && (own == nullptr || own->statement != rival);
        if (is_idle) add_once(edit(*misplaced, FixAction::delete_block, *rival, {}));
      }
    }
  }

  // The address in the state from which the pending moves lead to the target.
  Steps origin_of_target(const Misplacement& misplaced) const {
    if (const auto there = objects_.find(misplaced.target); there != objects_.end()) {
      return origin(there->second);
    }
    Steps target = misplaced.target;
    const std::vector<Hop>& hops = summaries_[misplaced.object].chain->planned;
    for (auto hop = hops.rbegin(); hop != hops.rend(); ++hop) {
      if (hop->statement != nullptr) {
        target = undo(*hop->statement, target).value_or(target);
      } else if (block_of(target) == block_of(hop->to) && hop->from.back().key == hop->to.back().key) {
        target = hop->from;
        target.back().key = misplaced.target.back().key;
      }
    }
    return target;
  }

  Steps parking_for(const Misplacement& misplaced) const {
    const std::string kind =
        misplaced.below_module > 0 ? "module" : workspace_.instances[misplaced.object].address.type;
    Steps parking{{kind + ".tfreach_parked", {}}};
    const auto is_taken = [&] {
      const auto next = objects_.lower_bound(parking);
      return next != objects_.end() && next->first.front().name == parking.front().name;
    };
    while (is_taken()) parking.front().name += '_';
    return parking;
  }

  // `terraform state mv` refuses an occupied target, so each cycle is broken by parking one of its objects.
  void move_in_state(const Group& group) {
    std::map<Steps, std::pair<Steps, const Misplacement*>> arrivals;  // by target: from where
    std::set<Steps> occupied;
    for (const Misplacement* misplaced : group) {
      const Steps from = without_tail(origin(misplaced->object), misplaced->below_module);
      arrivals.try_emplace(without_tail(origin_of_target(*misplaced), misplaced->below_module), from, misplaced);
      occupied.insert(from);
    }
    // Fills a vacant address, then the one that this leaves, and so on. An object from `parked` is in the parking.
    const auto fill = [&](Steps vacant, const Steps& parked) {
      while (auto arrival = arrivals.extract(vacant)) {
        const auto& [from, misplaced] = arrival.mapped();
        fixes_.push_back(
            step(*misplaced, FixAction::state_mv, from == parked ? parking_for(*misplaced) : from, vacant));
        vacant = from;
      }
    };
    for (const auto& [target, arrival] : std::map(arrivals)) {
      if (!occupied.contains(target)) fill(target, {});
    }
    while (!arrivals.empty()) {
      const Steps first = arrivals.begin()->first;
      const Misplacement& misplaced = *arrivals.begin()->second.second;
      fixes_.push_back(step(misplaced, FixAction::state_mv, first, parking_for(misplaced)));
      fill(first, first);
    }
    for (const Misplacement* misplaced : group) {
      const bool is_spent = misplaced->crossed && summaries_[misplaced->object].chain->planned.empty();
      if (const Correction* correction = is_spent ? correction_for(*misplaced) : nullptr) {
        add_once(edit(*misplaced, FixAction::amend, *correction->statement, correction->to));
      }
    }
  }

  const Workspace& workspace_;
  const Summaries& summaries_;
  std::map<std::size_t, Group> groups_;
  std::map<Steps, InstanceId> objects_;
  std::map<Steps, std::size_t> block_sizes_;
  std::map<std::pair<Steps, Steps>, std::size_t> renamed_;  // objects that keep their key from one block to another
  std::map<const Statement*, std::size_t> objects_moved_;
  std::set<const Statement*> planned_;
  std::map<const Misplacement*, Correction> corrections_;
  std::map<Correction, std::size_t> objects_corrected_;
  std::set<std::string> written_;
  int group_ = 0;
  std::vector<MoveFix> fixes_;
};

}  // namespace

std::vector<MoveFix> plan_fixes(const Workspace& workspace, const Summaries& summaries, const Misplacements& found) {
  return FixPlanner(workspace, summaries, found).plan();
}

}  // namespace tfreach::ingest::moves
