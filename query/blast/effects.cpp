#include "query/blast/effects.hpp"

#include <functional>
#include <map>
#include <tuple>
#include <unordered_map>

#include "schema/attribute_path.hpp"

namespace tfreach::query {
namespace {

// 0 for an arrival that no answer shows as an action.
int gravity_of(const Arrival& arrival) {
  if (arrival.effect == EffectKind::create) return 5;
  if (arrival.effect == EffectKind::destroy) return 4;
  if (arrival.effect == EffectKind::replace) return 3;
  if (arrival.effect == EffectKind::update || arrival.effect == EffectKind::read) return 2;
  return (arrival.passes_value_on() || arrival.effect == EffectKind::gone) && arrival.via == 0 ? 1 : 0;
}

// The graver action wins, and then the better founded one, which explains more.
auto strength_of(const Arrival& arrival) {
  const bool is_guess = arrival.rests_on(Evidence::graph) || arrival.rests_on(Evidence::order);
  return std::tuple(gravity_of(arrival), arrival.certainty(), !is_guess, arrival.flow != FlowKind::defer);
}

// Reduces the arrivals at each instance to one effect, and joins the effects into trees by their causes.
//
// An arrival's `via` is often no effect, but a relay such as an output or a remote state. The cause of an effect is
// then found by going back from relay to relay, by the path that changed, up to an instance that has an action.
class Reduction {
 public:
  Reduction(const std::vector<Arrival>& arrivals, bool are_of_plans) : arrivals_(arrivals) {
    for (std::size_t at = 0; at < arrivals.size(); ++at) {
      const Arrival& arrival = arrivals[at];
      if (gravity_of(arrival) > 0) note(actions_, at, strength_of);
      if (arrival.effect == EffectKind::dangling && !is_deleted(arrival.id))
        note(dangling_, at, std::mem_fn(&Arrival::certainty));
      if (!arrival.passes_value_on()) continue;
      Relay& relay = relays_.try_emplace(arrival.id, Relay{at}).first->second;
      const auto [known, is_new] = relay.by_argument.try_emplace(arrival.argument, at);
      const Arrival& other = arrivals[known->second];
      if (!is_new &&
          std::pair(arrival.certainty(), arrival.after_apply) > std::pair(other.certainty(), other.after_apply))
        known->second = at;
    }
    for (const Arrival& arrival : arrivals) {
      const auto chosen = actions_.find(arrival.id);
      if (arrival.via != 0 || chosen == actions_.end()) continue;
      Choice& choice = choices_[chosen->second];
      choice.is_subject = !are_of_plans || arrivals[choice.best].via == 0;
    }
  }

  std::vector<Effect> effects() && {
    std::vector<Effect> all;
    all.reserve(choices_.size());
    for (const Choice& choice : choices_) all.push_back(effect_of(choice.best, choice.is_subject));
    attach(all);
    return all;
  }

 private:
  // Both of these hold positions in `arrivals_`.
  struct Choice {
    std::size_t first = 0;
    std::size_t best = 0;
    bool is_subject = false;
  };
  struct Relay {
    std::size_t first = 0;
    std::map<std::string_view, std::size_t> by_argument;
  };
  using Chosen = std::unordered_map<std::int64_t, std::size_t>;  // by id, a position in `choices_`

  // Deletions are given at the start, so they come before any other arrival.
  bool is_deleted(std::int64_t id) const {
    const auto action = actions_.find(id);
    return action != actions_.end() && arrivals_[choices_[action->second].best].effect == EffectKind::destroy;
  }

  template <typename Rank>
  void note(Chosen& chosen, std::size_t at, Rank rank) {
    const auto [known, is_new] = chosen.try_emplace(arrivals_[at].id, choices_.size());
    if (is_new) choices_.push_back({at, at});
    std::size_t& best = choices_[known->second].best;
    if (rank(arrivals_[at]) > rank(arrivals_[best])) best = at;
  }

  // The arrival on a relay that this one came from. It is always an earlier one, so following them ends.
  std::size_t relayed_from(std::size_t at) const {
    const Relay& relay = relays_.at(arrivals_[at].via);
    const std::string_view path = arrivals_[at].attribute;
    auto found = relay.by_argument.lower_bound(path);
    if (found != relay.by_argument.end() && !is_within(found->first, path)) found = relay.by_argument.end();
    for (std::string_view outer = path; found == relay.by_argument.end() && !outer.empty();) {
      outer = parent_of(outer);
      found = relay.by_argument.find(outer);
    }
    return found != relay.by_argument.end() && found->second < at ? found->second : relay.first;
  }

  Effect effect_of(std::size_t at, bool is_subject) const {
    const Arrival& arrival = arrivals_[at];
    Effect effect{.id = arrival.id,
                  .workspace = arrival.workspace,
                  .address = arrival.address,
                  .kind = arrival.passes_value_on() ? EffectKind::change : arrival.effect,
                  .doubt = arrival.doubt,
                  .is_subject = is_subject,
                  .flow = arrival.flow,
                  .link = arrival.link,
                  .argument = arrival.argument,
                  .evidence = arrival.evidence};
    if (is_subject) return effect;
    // An output that is a subject in one part may only pass another on.
    const auto is_cause = [&](std::size_t here) {
      const auto action = actions_.find(arrivals_[here].via);
      return action != actions_.end() &&
             (!arrivals_[choices_[action->second].best].passes_value_on() || arrivals_[relayed_from(here)].via == 0);
    };
    while (!is_cause(at)) {
      const std::size_t next = relayed_from(at);
      const Arrival& relay = arrivals_[next];
      if (effect.through.empty() && relay.link == LinkKind::lookup) effect.through = relay.address;
      if (effect.through.empty() && takes_output(relay.link)) effect.through = arrivals_[relayed_from(next)].address;
      if (relay.doubt == Doubt::guessed_link) effect.guess = parse_enum<LinkEvidence>(relay.evidence);
      at = next;
    }
    effect.via = actions_.at(arrivals_[at].via);
    effect.attribute = arrivals_[at].attribute;
    return effect;
  }

  // Gives each effect its depth. Where workspaces read each other, the strongest causes can form a loop. One effect on
  // it then takes the cause of its first arrival instead, since first arrivals never form one.
  void attach(std::vector<Effect>& all) const {
    std::vector<std::vector<std::size_t>> children(all.size());
    std::vector<std::size_t> queue;
    for (std::size_t at = 0; at < all.size(); ++at) (all[at].via ? children[*all[at].via] : queue).push_back(at);
    std::vector<bool> attached(all.size());
    for (std::size_t unplaced = 0; unplaced < all.size(); ++unplaced) {
      while (!queue.empty()) {
        const std::size_t at = queue.back();
        queue.pop_back();
        if (attached[at]) continue;
        attached[at] = true;
        if (all[at].via) all[at].depth = all[*all[at].via].depth + 1;
        queue.insert(queue.end(), children[at].begin(), children[at].end());
      }
      if (attached[unplaced]) continue;
      const std::size_t first = choices_[unplaced].first;
      all[unplaced].is_subject = arrivals_[first].via == 0;
      all[unplaced].via = effect_of(first, all[unplaced].is_subject).via;
      queue.push_back(unplaced--);  // and come back to it, so that the queue is emptied even after the last
    }
  }

  const std::vector<Arrival>& arrivals_;
  std::vector<Choice> choices_;
  Chosen actions_;
  Chosen dangling_;
  std::unordered_map<std::int64_t, Relay> relays_;
};

}  // namespace

std::vector<Effect> strongest_effects(const std::vector<Arrival>& arrivals, bool are_of_plans) {
  return Reduction(arrivals, are_of_plans).effects();
}

}  // namespace tfreach::query
