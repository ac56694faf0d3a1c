#include "ingest/analysis/moves/placement.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

// A slot takes the one object that suits it best. Each decision is evidence for others: it says what the slot's
// dependents must hold, and what the object holds says which objects belong at the slots that it refers to. When that
// stalls on twins, the least doubtful of them are presumed to be in place, and it goes on.
namespace tfreach::ingest::moves {
namespace {

using Objects = std::vector<InstanceId>;  // sorted

// More twins than this are not compared one by one, which would be quadratic.
constexpr std::size_t kCrowd = 24;
constexpr std::size_t kSample = 4;
constexpr int kDoubtLevels = 8;  // doubt_level gives three bits
constexpr int kEliminationRounds = 3;

// Keys of the pool besides the hashes of traits.
enum class Mark : std::uint64_t { type = 1, holds, block, key, name_and_key };

std::uint64_t mark(Mark kind, std::uint64_t a, std::uint64_t b = 0) {
  return mix(mix(~static_cast<std::uint64_t>(kind), a), b);
}

// The objects that have no place yet, by what they have.
class Pool {
 public:
  void add(std::uint64_t key, InstanceId object) {
    Objects& objects = by_key_[key];
    if (objects.empty() || objects.back() != object) objects.push_back(object);
  }

  const Objects& with(std::uint64_t key) { return by_key_[key]; }

  // Those of `objects` that have the keys, rarest first, passing over each key that would leave none.
  const Objects& narrow(const Objects& objects, const std::vector<std::uint64_t>& keys) {
    std::vector<const Objects*> lists;
    auto question = reinterpret_cast<std::uintptr_t>(&objects);
    for (const std::uint64_t key : keys) {
      const auto found = by_key_.find(key);
      if (found == by_key_.end() || found->second.empty()) continue;
      lists.push_back(&found->second);
      question = mix(question, key);
    }
    const Objects*& answer = answers_[question];
    if (answer != nullptr) return *answer;
    std::stable_sort(lists.begin(), lists.end(), [](auto* a, auto* b) { return a->size() < b->size(); });
    answer = &objects;
    for (const Objects* list : lists) {
      const auto [few, many] = list->size() < answer->size() ? std::pair(list, answer) : std::pair(answer, list);
      Objects both;
      for (const InstanceId object : *few) {
        if (std::binary_search(many->begin(), many->end(), object)) both.push_back(object);
      }
      if (!both.empty() && both.size() < answer->size()) answer = &(narrowed_[question] = std::move(both));
    }
    return *answer;
  }

 private:
  std::unordered_map<std::uint64_t, Objects> by_key_;
  std::unordered_map<std::uint64_t, const Objects*> answers_;
  std::unordered_map<std::uint64_t, Objects> narrowed_;
};

// The objects that suit a slot best, all equally.
struct Choice {
  Objects best;
  Fit fit;
  const Objects* crowd = nullptr;  // where `best` is only drawn from a sample
  std::optional<Fit> rival;        // the best of the objects that have moved, and that seem content where they are
};

class Solver {
 public:
  Solver(const Workspace& workspace, const Profiles& profiles, const std::vector<bool>& moved)
      : instances_(workspace.instances),
        profiles_(profiles),
        moved_(moved),
        dependents_(profiles.size()),
        votes_(profiles.size()) {
    result_.slot_of = result_.object_at = Objects(profiles.size(), kNobody);
    result_.presumed = result_.led = result_.disputed = std::vector<bool>(profiles.size());
    result_.fit = result_.incumbent_fit = std::vector<Fit>(profiles.size());
    for (InstanceId slot{}; slot < profiles.size(); ++slot) {
      for (const Tie& tie : profiles[slot].refers) dependents_[tie.other].push_back(slot);
    }
  }

  Placement solve(const std::vector<bool>& pinned) {
    for (InstanceId id{}; id < profiles_.size(); ++id) {
      if (pinned[id] && profiles_[id].is_object && profiles_[id].is_slot) assign(id, id);
    }
    pinned_ = pinned;
    settle_all();
    settle_all();  // without the objects that have found their place, others come into question
    for (int level = 0; level < kDoubtLevels; ++level) presume(level);
    for (int round = 0; round < kEliminationRounds; ++round) {
      by_address_ = round > 0;
      settle_all();
    }
    conclude();
    return std::move(result_);
  }

 private:
  bool is_open(InstanceId slot) const { return profiles_[slot].is_slot && result_.object_at[slot] == kNobody; }
  bool is_free(InstanceId object) const {
    return profiles_[object].is_object && result_.slot_of[object] == kNobody && (pinned_.empty() || !pinned_[object]);
  }

  std::uint64_t address_mark(Mark kind, InstanceId id) const {
    const Address& address = instances_[id].address;
    if (kind == Mark::block) return mark(kind, instances_[id].node);
    const std::string text = (kind == Mark::key ? "" : address.name) + to_string(address.key);
    return mark(kind, profiles_[id].type, std::hash<std::string>{}(text));
  }

  void fill_pool() {
    pool_ = {};
    for (InstanceId object{}; object < profiles_.size(); ++object) {
      if (!is_free(object)) continue;
      pool_.add(mark(Mark::type, profiles_[object].type), object);
      for (const Mark kind : {Mark::block, Mark::key, Mark::name_and_key})
        pool_.add(address_mark(kind, object), object);
      for (const Trait& trait : profiles_[object].has) pool_.add(trait.hash, object);
      for (const Tie& tie : profiles_[object].holds) pool_.add(mark(Mark::holds, tie.path, tie.other), object);
    }
  }

  int count_broken_ties(InstanceId object, InstanceId slot) const {
    int broken = 0;
    const std::vector<Tie>& refers = profiles_[slot].refers;
    for (std::size_t at = 0; at < refers.size();) {
      const auto wanted = ties_like(refers, refers[at]);
      std::set<InstanceId> held;
      for (const Tie& tie : ties_like(profiles_[object].holds, refers[at])) held.insert(tie.other);
      const auto is_broken = [&](const Tie& tie) {
        const InstanceId belongs = result_.object_at[tie.other];
        if (belongs == kNobody)
          return concluded_ && profiles_[tie.other].is_created() && !undecided_.contains(tie.other);
        return !held.contains(belongs);
      };
      if (!held.empty() && std::any_of(wanted.begin(), wanted.end(), is_broken)) ++broken;
      at += wanted.size();
    }
    return broken;
  }

  Fit fit_of(InstanceId object, InstanceId slot) const {
    Fit fit{.broken_ties = count_broken_ties(object, slot),
            .held = votes_[slot].size() == 1 && votes_[slot].contains(object),
            .same_block = instances_[object].node == instances_[slot].node};
    for (const PathId path : profiles_.differences(object, slot)) {
      const bool is_slight =
          profiles_.paths.is_cosmetic(path) || profiles_.paths.is_under(path, profiles_[slot].lenient);
      ++(is_slight ? fit.cosmetic_differences : fit.differences);
    }
    const Address& from = instances_[object].address;
    const Address& to = instances_[slot].address;
    if (by_address_ && from.key == to.key && !fit.same_block) {
      fit.likeness = from.name == to.name ? 2 : static_cast<int>(has_key(from.key));
    }
    return fit;
  }

  // Whether the object may leave its address for this slot.
  bool may_take(InstanceId object, InstanceId slot, const Fit& fit) const {
    const bool suits_its_own = is_open(object) && fit_of(object, object).is_perfect();
    if (suits_its_own && !fit.held && profiles_[slot].is_created()) return false;
    if (!profiles_[slot].is_created()) return fit.faults() == 0 || fit.beats(fit_of(slot, slot));
    const bool converted =
        fit.same_block && instances_[object].address.key.index() != instances_[slot].address.key.index();
    const bool alike = fit.faults() == 0 && (fit.cosmetic_differences == 0 || fit.held || converted);
    return alike || profiles_.share_name(object, slot);
  }

  const Objects& shortlist(InstanceId slot) {
    std::vector<std::uint64_t> keys;
    for (const Trait& trait : profiles_[slot].wants) keys.push_back(trait.hash);
    const Objects* objects = &pool_.narrow(pool_.with(mark(Mark::type, profiles_[slot].type)), keys);
    keys.clear();
    for (const Tie& tie : profiles_[slot].refers) {
      keys.push_back(mark(Mark::holds, tie.path, result_.object_at[tie.other]));
    }
    objects = &pool_.narrow(*objects, keys);
    if (objects->size() > kCrowd) objects = &pool_.narrow(*objects, {address_mark(Mark::block, slot)});
    for (const Mark kind : {Mark::name_and_key, Mark::key}) {
      const bool telling = by_address_ && (kind != Mark::key || has_key(instances_[slot].address.key));
      if (telling && objects->size() > kCrowd) objects = &pool_.narrow(*objects, {address_mark(kind, slot)});
    }
    return *objects;
  }

  Choice choose(InstanceId slot) {
    const Objects& listed = shortlist(slot);
    Choice choice{.crowd = listed.size() > kCrowd ? &listed : nullptr};
    std::set<InstanceId> objects(listed.data(), listed.data() + (choice.crowd != nullptr ? kSample : listed.size()));
    objects.insert(slot);
    if (votes_[slot].size() == 1) objects.insert(*votes_[slot].begin());
    for (const InstanceId object : objects) {
      if (!is_free(object)) continue;
      const Fit fit = fit_of(object, slot);
      if (object != slot && !may_take(object, slot, fit)) {
        if (moved_[object] && is_open(object) && (!choice.rival || fit.beats(*choice.rival))) choice.rival = fit;
        continue;
      }
      if (choice.best.empty() || fit.beats(choice.fit)) {
        choice.best.clear();
        choice.fit = fit;
      }
      if (!choice.fit.beats(fit)) choice.best.push_back(object);
    }
    if (choice.fit.held) choice.crowd = nullptr;
    return choice;
  }

  // What the object holds says who belongs at the slots that its slot refers to.
  void vote(InstanceId object, InstanceId slot) {
    const std::vector<Tie>& refers = profiles_[slot].refers;
    for (std::size_t at = 0; at < refers.size();) {
      const auto wanted = ties_like(refers, refers[at]);
      const auto held = ties_like(profiles_[object].holds, refers[at]);
      at += wanted.size();
      if (held.size() != wanted.size() || (wanted.size() > 1 && !is_reordered(held, wanted))) continue;
      for (std::size_t index = 0; index < wanted.size(); ++index) {
        const InstanceId producer = wanted[index].other;
        if (!is_open(producer)) continue;
        votes_[producer].insert(held[index].other);
        if (object != slot) result_.led[producer] = true;
        dirty_.insert(producer);
      }
    }
  }

  // Positions count only in a list, and the one sign that it is not a set is the same members in another order.
  static bool is_reordered(std::span<const Tie> held, std::span<const Tie> wanted) {
    Objects before;
    Objects after;
    for (const Tie& tie : held) before.push_back(tie.other);
    for (const Tie& tie : wanted) after.push_back(tie.other);
    if (before == after) return false;
    std::sort(before.begin(), before.end());
    std::sort(after.begin(), after.end());
    return before == after;
  }

  void assign(InstanceId object, InstanceId slot) {
    result_.slot_of[object] = slot;
    result_.object_at[slot] = object;
    dirty_.insert(dependents_[slot].begin(), dependents_[slot].end());
    if (object != slot) dirty_.insert(object);
    vote(object, slot);
  }

  // Goes in waves, so that two slots that want one object meet.
  void settle() {
    while (!dirty_.empty()) {
      std::map<InstanceId, std::pair<InstanceId, Fit>> claims;  // by object; kNobody for an even contest
      for (const InstanceId slot : std::exchange(dirty_, {})) {
        if (!is_open(slot)) continue;
        const Choice choice = choose(slot);
        if (choice.best.size() != 1 || choice.crowd != nullptr) continue;
        // Until a rival is known to stay, the only object to be destroyed may belong where that one is.
        if (choice.rival && !choice.fit.beats(*choice.rival) && profiles_[slot].is_created() && !by_address_) continue;
        const InstanceId object = choice.best.front();
        // A poor incumbent may yet be wanted elsewhere, and a content one is not taken away without a witness.
        if (object == slot && choice.fit.faults() > 0 && !by_address_) continue;
        if (object != slot && !choice.fit.held && is_open(object) && fit_of(object, object).is_perfect()) continue;
        auto& claim = claims.try_emplace(object, slot, choice.fit).first->second;
        if (choice.fit.beats(claim.second)) claim = {slot, choice.fit};
        if (claim.first != slot && !claim.second.beats(choice.fit)) claim.first = kNobody;
      }
      for (const auto& [object, claim] : claims) {
        if (claim.first != kNobody) assign(object, claim.first);
      }
    }
  }

  void settle_all() {
    for (InstanceId slot{}; slot < profiles_.size(); ++slot) {
      if (is_open(slot)) dirty_.insert(slot);
    }
    fill_pool();
    settle();
  }

  // What has moved is doubted most, then what a changing dependent refers to. A change is a witness against others.
  int doubt_level(InstanceId slot) const {
    const auto& dependents = dependents_[slot];
    const bool blamed =
        std::any_of(dependents.begin(), dependents.end(), [&](auto d) { return profiles_[d].is_changed; });
    return (moved_[slot] ? 4 : 0) + (blamed ? 2 : 0) + (profiles_[slot].is_changed ? 0 : 1);
  }

  void presume(int level) {
    Objects content;
    for (InstanceId slot{}; slot < profiles_.size(); ++slot) {
      if (!is_open(slot) || !is_free(slot) || doubt_level(slot) != level) continue;
      const Objects best = choose(slot).best;
      if (std::binary_search(best.begin(), best.end(), slot)) content.push_back(slot);
    }
    for (const InstanceId slot : content) {
      result_.presumed[slot] = true;
      assign(slot, slot);
    }
    if (!content.empty()) settle_all();
  }

  void note_candidates(InstanceId slot, std::map<const Objects*, std::size_t>& crowds) {
    const Choice choice = choose(slot);
    if (choice.best.empty() || std::binary_search(choice.best.begin(), choice.best.end(), slot)) return;
    undecided_.insert(slot);
    if (choice.crowd != nullptr && ++crowds[choice.crowd] > kSample) return;
    for (const InstanceId object : choice.crowd != nullptr ? *choice.crowd : choice.best) {
      if (is_free(object)) result_.candidates[object].push_back(slot);
    }
  }

  void note_disputes(InstanceId object, InstanceId slot) {
    for (const Tie& tie : profiles_[slot].refers) {
      const auto held = ties_like(profiles_[object].holds, tie);
      if (held.size() == 1 && held.front().other != result_.object_at[tie.other]) result_.disputed[tie.other] = true;
    }
  }

  void conclude() {
    std::map<const Objects*, std::size_t> crowds;
    fill_pool();
    for (InstanceId slot{}; slot < profiles_.size(); ++slot) {
      if (is_open(slot)) note_candidates(slot, crowds);
    }
    concluded_ = true;
    for (InstanceId slot{}; slot < profiles_.size(); ++slot) {
      if (result_.object_at[slot] == kNobody) continue;
      result_.fit[slot] = fit_of(result_.object_at[slot], slot);
      if (profiles_[slot].is_object) result_.incumbent_fit[slot] = fit_of(slot, slot);
      note_disputes(result_.object_at[slot], slot);
    }
  }

  const ById<InstanceId, RecordedInstance>& instances_;
  const Profiles& profiles_;
  const std::vector<bool>& moved_;
  std::vector<bool> pinned_;
  std::vector<Objects> dependents_;          // by slot: the slots that refer to it
  std::vector<std::set<InstanceId>> votes_;  // by slot: the objects that its dependents held
  std::set<InstanceId> dirty_;               // slots with new evidence
  std::set<InstanceId> undecided_;           // slots that are left with candidates and no object
  Pool pool_;
  bool by_address_ = false;  // in the last rounds, a like address counts as evidence
  bool concluded_ = false;   // from then on, a slot without an object gets a new one, which nothing can hold yet
  Placement result_;
};

auto rank(const Fit& fit) {
  return std::tuple(fit.differences, fit.broken_ties, !fit.held, fit.cosmetic_differences, !fit.same_block,
                    -fit.likeness);
}

}  // namespace

bool Fit::beats(const Fit& other) const { return rank(*this) < rank(other); }

Placement place_objects(const Workspace& workspace, const Profiles& profiles, const std::vector<bool>& moved,
                        const std::vector<bool>& pinned) {
  return Solver(workspace, profiles, moved).solve(pinned);
}

}  // namespace tfreach::ingest::moves
