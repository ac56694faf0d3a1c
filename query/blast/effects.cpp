#include "query/blast/effects.hpp"

#include <map>
#include <unordered_map>

#include "schema/attribute_path.hpp"

namespace tfreach::query {
namespace {

std::string_view word_of(const Hit& hit) { return std::string_view(hit.effect).substr(0, hit.effect.find('?')); }

bool is_relay(const Hit& hit) { return hit.effect == "relay" || hit.effect == "reread"; }

// 0 for what is no action of a plan.
int gravity_of(const Hit& hit) {
  const std::string_view word = word_of(hit);
  if (word == "delete") return 4;
  if (word == "replace") return 3;
  if (word == "update" || word == "read") return 2;
  return is_relay(hit) && hit.via == 0 ? 1 : 0;
}

// The graver action wins, and then the better founded, which explains more. Each term outweighs all after it.
int strength_of(const Hit& hit) {
  const int action = gravity_of(hit);
  return action == 0 ? 0 : 8 * action + 4 * hit.is_certain() + 2 * (hit.evidence != "graph") + (hit.kind != "defer");
}

class Reduction {
 public:
  explicit Reduction(const std::vector<Hit>& hits) : hits_(hits) {
    for (std::size_t at = 0; at < hits.size(); ++at) {
      const Hit& hit = hits[at];
      if (strength_of(hit) > 0) note(actions_, at, strength_of);
      if (hit.effect == "dangling" && !is_deleted(hit.id))
        note(dangling_, at, [](const Hit& other) { return other.sure; });
      if (!is_relay(hit)) continue;
      Relay& relay = relays_.try_emplace(hit.id, Relay{at}).first->second;
      const auto [known, is_new] = relay.by_argument.try_emplace(hit.argument, at);
      if (!is_new && std::pair(hit.sure, hit.fate) > std::pair(hits[known->second].sure, hits[known->second].fate))
        known->second = at;
    }
    for (const Hit& hit : hits) {
      const auto chosen = actions_.find(hit.id);
      if (hit.via == 0 && chosen != actions_.end()) choices_[chosen->second].is_subject = true;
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
  struct Choice {
    std::size_t first = 0;
    std::size_t best = 0;
    bool is_subject = false;
  };
  struct Relay {
    std::size_t first = 0;
    std::map<std::string_view, std::size_t> by_argument;
  };
  using Chosen = std::unordered_map<std::int64_t, std::size_t>;  // positions in `choices_`

  // Deletions are seeds, so they come before any other hit.
  bool is_deleted(std::int64_t id) const {
    const auto action = actions_.find(id);
    return action != actions_.end() && hits_[choices_[action->second].best].effect == "delete";
  }

  template <typename Rank>
  void note(Chosen& chosen, std::size_t at, Rank rank) {
    const auto [known, is_new] = chosen.try_emplace(hits_[at].id, choices_.size());
    if (is_new) choices_.push_back({at, at});
    std::size_t& best = choices_[known->second].best;
    if (rank(hits_[at]) > rank(hits_[best])) best = at;
  }

  // The hit on a relay that this one came from. It is always an earlier one, so following them ends.
  std::size_t relayed_from(std::size_t at) const {
    const Relay& relay = relays_.at(hits_[at].via);
    const std::string_view path = hits_[at].attribute;
    auto found = relay.by_argument.lower_bound(path);
    if (found != relay.by_argument.end() && !is_within(found->first, path)) found = relay.by_argument.end();
    for (std::string_view outer = path; found == relay.by_argument.end() && !outer.empty();) {
      const std::size_t end = outer.find_last_of(".[");
      outer = outer.substr(0, end == std::string_view::npos ? 0 : end);
      found = relay.by_argument.find(outer);
    }
    return found != relay.by_argument.end() && found->second < at ? found->second : relay.first;
  }

  Effect effect_of(std::size_t at, bool is_subject) const {
    const Hit& hit = hits_[at];
    Effect effect{.id = hit.id,
                  .workspace = hit.workspace,
                  .address = hit.address,
                  .effect = is_relay(hit) ? "change" : std::string(word_of(hit)),
                  .certain = hit.is_certain(),
                  .is_subject = is_subject,
                  .kind = hit.kind,
                  .argument = hit.argument,
                  .evidence = hit.evidence,
                  .fact_is_certain = !hit.effect.ends_with('?')};
    if (is_subject) return effect;
    // An output that is a subject in one part may only pass another on.
    const auto is_cause = [&](std::size_t here) {
      const auto action = actions_.find(hits_[here].via);
      return action != actions_.end() &&
             (!is_relay(hits_[choices_[action->second].best]) || hits_[relayed_from(here)].via == 0);
    };
    while (!is_cause(at)) {
      const std::size_t next = relayed_from(at);
      const Hit& relay = hits_[next];
      if (effect.through.empty() && relay.kind == "lookup") effect.through = relay.address;
      if (effect.through.empty() && relay.kind == "remote_state") effect.through = hits_[relayed_from(next)].address;
      at = next;
    }
    effect.via = actions_.at(hits_[at].via);
    effect.attribute = hits_[at].attribute;
    return effect;
  }

  // Where workspaces read each other, the strongest causes can form a loop. The first cause never does.
  void attach(std::vector<Effect>& all) const {
    std::vector<std::vector<std::size_t>> children(all.size());
    std::vector<std::size_t> queue;
    for (std::size_t at = 0; at < all.size(); ++at) (all[at].via ? children[*all[at].via] : queue).push_back(at);
    std::vector<bool> attached(all.size());
    for (std::size_t loose = 0; loose < all.size(); ++loose) {
      while (!queue.empty()) {
        const std::size_t at = queue.back();
        queue.pop_back();
        if (attached[at]) continue;
        attached[at] = true;
        if (all[at].via) all[at].depth = all[*all[at].via].depth + 1;
        queue.insert(queue.end(), children[at].begin(), children[at].end());
      }
      if (attached[loose]) continue;
      all[loose].via = effect_of(choices_[loose].first, false).via;
      queue.push_back(loose--);  // and come back to it, so that the queue is emptied even after the last
    }
  }

  const std::vector<Hit>& hits_;
  std::vector<Choice> choices_;
  Chosen actions_;
  Chosen dangling_;
  std::unordered_map<std::int64_t, Relay> relays_;
};

}  // namespace

std::vector<Effect> strongest_effects(const std::vector<Hit>& hits) { return Reduction(hits).effects(); }

}  // namespace tfreach::query
