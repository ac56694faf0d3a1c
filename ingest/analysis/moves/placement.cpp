#include "ingest/analysis/moves/placement.hpp"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <unordered_map>
#include <utility>

namespace tfreach::ingest::moves {
namespace {

using Objects = std::vector<InstanceId>;  // sorted

// Where more objects than this are alike, only a sample is compared with a slot. To compare all would be quadratic.
constexpr std::size_t kMaxCompared = 24;
constexpr std::size_t kSample = 4;
constexpr int kDoubtLevels = 8;  // doubt_level gives three bits
constexpr int kEliminationRounds = 3;

// Keys of the index, besides the hashes of scalars.
enum class Key : std::uint64_t { type = 1, holds, block, key, name_and_key };

std::uint64_t key_of(Key kind, std::uint64_t a, std::uint64_t b = 0) {
  return mix(mix(~static_cast<std::uint64_t>(kind), a), b);
}

// The objects that have no place yet, by what they have.
class ObjectIndex {
 public:
  void add(std::uint64_t key, InstanceId object) {
    Objects& objects = by_key_[key];
    if (objects.empty() || objects.back() != object) objects.push_back(object);
  }

  const Objects& with(std::uint64_t key) { return by_key_[key]; }

  // Those of `objects` that have the keys, rarest first, passing over each key that would leave none. Alike slots ask
  // the same question, so the answers are kept.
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
  const Objects* sampled_from = nullptr;  // where `best` is only drawn from a sample
  std::optional<Fit> rival;  // the best of the objects that have moved, and that seem to suit where they are
};

class Solver {
 public:
  Solver(const Workspace& workspace, const Summaries& summaries)
      : instances_(workspace.instances), summaries_(summaries), dependents_(summaries.size()), held_(summaries.size()) {
    result_.slot_of = result_.object_at = Objects(summaries.size(), kNobody);
    result_.stays_by_default = result_.dependent_moves = result_.disputed = std::vector<bool>(summaries.size());
    result_.fit = result_.occupant_fit = std::vector<Fit>(summaries.size());
    for (InstanceId slot{}; slot < summaries.size(); ++slot) {
      for (const Dependency& dependency : summaries[slot].refers) dependents_[dependency.other].push_back(slot);
    }
  }

  Placement solve(const std::vector<bool>& must_stay) {
    for (InstanceId id{}; id < summaries_.size(); ++id) {
      if (must_stay[id] && summaries_[id].is_object && summaries_[id].is_slot) assign(id, id);
    }
    must_stay_ = must_stay;
    place_all();
    place_all();  // without the objects that have found their place, others come into question
    for (int level = 0; level < kDoubtLevels; ++level) leave_in_place(level);
    for (int round = 0; round < kEliminationRounds; ++round) {
      by_address_ = round > 0;
      place_all();
    }
    conclude();
    return std::move(result_);
  }

 private:
  bool is_open(InstanceId slot) const { return summaries_[slot].is_slot && result_.object_at[slot] == kNobody; }
  bool is_free(InstanceId object) const {
    return summaries_[object].is_object && result_.slot_of[object] == kNobody &&
           (must_stay_.empty() || !must_stay_[object]);
  }

  std::uint64_t address_key(Key kind, InstanceId id) const {
    const Address& address = instances_[id].address;
    if (kind == Key::block) return key_of(kind, instances_[id].node);
    const std::string text = (kind == Key::key ? "" : address.name) + to_string(address.key);
    return key_of(kind, summaries_[id].type, std::hash<std::string>{}(text));
  }

  void index_unplaced() {
    unplaced_ = {};
    for (InstanceId object{}; object < summaries_.size(); ++object) {
      if (!is_free(object)) continue;
      unplaced_.add(key_of(Key::type, summaries_[object].type), object);
      for (const Key kind : {Key::block, Key::key, Key::name_and_key}) unplaced_.add(address_key(kind, object), object);
      for (const Scalar& scalar : summaries_[object].has) unplaced_.add(scalar.hash, object);
      for (const Dependency& dependency : summaries_[object].holds)
        unplaced_.add(key_of(Key::holds, dependency.path, dependency.other), object);
    }
  }

  int count_wrong_dependencies(InstanceId object, InstanceId slot) const {
    int broken = 0;
    const std::vector<Dependency>& refers = summaries_[slot].refers;
    for (std::size_t at = 0; at < refers.size();) {
      const auto wanted = at_same_path(refers, refers[at]);
      std::set<InstanceId> held;
      for (const Dependency& dependency : at_same_path(summaries_[object].holds, refers[at]))
        held.insert(dependency.other);
      const auto is_broken = [&](const Dependency& dependency) {
        const InstanceId belongs = result_.object_at[dependency.other];
        if (belongs == kNobody)
          return concluded_ && summaries_[dependency.other].is_created() && !undecided_.contains(dependency.other);
        return !held.contains(belongs);
      };
      if (!held.empty() && std::any_of(wanted.begin(), wanted.end(), is_broken)) ++broken;
      at += wanted.size();
    }
    return broken;
  }

  Fit fit_of(InstanceId object, InstanceId slot) const {
    Fit fit{.wrong_dependencies = count_wrong_dependencies(object, slot),
            .held = held_[slot].size() == 1 && held_[slot].contains(object),
            .same_block = instances_[object].node == instances_[slot].node};
    for (const PathId path : summaries_.differences(object, slot)) {
      const bool is_slight =
          summaries_.paths.is_cosmetic(path) || summaries_.paths.is_under(path, summaries_[slot].minor);
      ++(is_slight ? fit.cosmetic_differences : fit.differences);
    }
    const Address& from = instances_[object].address;
    const Address& to = instances_[slot].address;
    if (by_address_ && from.key == to.key && !fit.same_block) {
      // The same name and key count for more than the same key alone.
      fit.likeness = from.name == to.name ? 2 : static_cast<int>(has_key(from.key));
    }
    return fit;
  }

  // Whether the object may leave its address for this slot.
  bool may_take(InstanceId object, InstanceId slot, const Fit& fit) const {
    const bool suits_its_own = is_open(object) && fit_of(object, object).is_perfect();
    if (suits_its_own && !fit.held && summaries_[slot].is_created()) return false;
    if (!summaries_[slot].is_created()) return fit.faults() == 0 || fit.beats(fit_of(slot, slot));
    const bool converted =
        fit.same_block && instances_[object].address.key.index() != instances_[slot].address.key.index();
    const bool alike = fit.faults() == 0 && (fit.cosmetic_differences == 0 || fit.held || converted);
    return alike || summaries_.share_name(object, slot);
  }

  const Objects& shortlist(InstanceId slot) {
    std::vector<std::uint64_t> keys;
    for (const Scalar& scalar : summaries_[slot].wants) keys.push_back(scalar.hash);
    const Objects* objects = &unplaced_.narrow(unplaced_.with(key_of(Key::type, summaries_[slot].type)), keys);
    keys.clear();
    for (const Dependency& dependency : summaries_[slot].refers) {
      keys.push_back(key_of(Key::holds, dependency.path, result_.object_at[dependency.other]));
    }
    objects = &unplaced_.narrow(*objects, keys);
    if (objects->size() > kMaxCompared) objects = &unplaced_.narrow(*objects, {address_key(Key::block, slot)});
    for (const Key kind : {Key::name_and_key, Key::key}) {
      const bool telling = by_address_ && (kind != Key::key || has_key(instances_[slot].address.key));
      if (telling && objects->size() > kMaxCompared) objects = &unplaced_.narrow(*objects, {address_key(kind, slot)});
    }
    return *objects;
  }

  Choice choose(InstanceId slot) {
    const Objects& listed = shortlist(slot);
    Choice choice{.sampled_from = listed.size() > kMaxCompared ? &listed : nullptr};
    std::set<InstanceId> objects(listed.data(),
                                 listed.data() + (choice.sampled_from != nullptr ? kSample : listed.size()));
    objects.insert(slot);
    if (held_[slot].size() == 1) objects.insert(*held_[slot].begin());
    for (const InstanceId object : objects) {
      if (!is_free(object)) continue;
      const Fit fit = fit_of(object, slot);
      if (object != slot && !may_take(object, slot, fit)) {
        if (summaries_[object].has_moved() && is_open(object) && (!choice.rival || fit.beats(*choice.rival)))
          choice.rival = fit;
        continue;
      }
      if (choice.best.empty() || fit.beats(choice.fit)) {
        choice.best.clear();
        choice.fit = fit;
      }
      if (!choice.fit.beats(fit)) choice.best.push_back(object);
    }
    if (choice.fit.held) choice.sampled_from = nullptr;
    return choice;
  }

  // What the object holds says who belongs at the slots that its slot refers to.
  void note_held(InstanceId object, InstanceId slot) {
    const std::vector<Dependency>& refers = summaries_[slot].refers;
    for (std::size_t at = 0; at < refers.size();) {
      const auto wanted = at_same_path(refers, refers[at]);
      const auto held = at_same_path(summaries_[object].holds, refers[at]);
      at += wanted.size();
      if (held.size() != wanted.size() || (wanted.size() > 1 && !is_reordered(held, wanted))) continue;
      for (std::size_t index = 0; index < wanted.size(); ++index) {
        const InstanceId producer = wanted[index].other;
        if (!is_open(producer)) continue;
        held_[producer].insert(held[index].other);
        if (object != slot) result_.dependent_moves[producer] = true;
        dirty_.insert(producer);
      }
    }
  }

  // Positions count only in a list, and the one sign that it is not a set is the same members in another order.
  static bool is_reordered(std::span<const Dependency> held, std::span<const Dependency> wanted) {
    Objects before;
    Objects after;
    for (const Dependency& dependency : held) before.push_back(dependency.other);
    for (const Dependency& dependency : wanted) after.push_back(dependency.other);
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
    note_held(object, slot);
  }

  // All the slots with new evidence choose before any is given its object, so that two which want the same one are
  // weighed against each other.
  void place_in_waves() {
    while (!dirty_.empty()) {
      std::map<InstanceId, std::pair<InstanceId, Fit>> claims;  // by object; kNobody for an even contest
      for (const InstanceId slot : std::exchange(dirty_, {})) {
        if (!is_open(slot)) continue;
        const Choice choice = choose(slot);
        if (choice.best.size() != 1 || choice.sampled_from != nullptr) continue;
        // Until a rival is known to stay, the only object to be destroyed may belong where that one is.
        if (choice.rival && !choice.fit.beats(*choice.rival) && summaries_[slot].is_created() && !by_address_) continue;
        const InstanceId object = choice.best.front();
        // An object that suits its own slot badly may yet be wanted elsewhere. One that suits it perfectly is not taken
        // away unless a dependent held it.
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

  void place_all() {
    for (InstanceId slot{}; slot < summaries_.size(); ++slot) {
      if (is_open(slot)) dirty_.insert(slot);
    }
    index_unplaced();
    place_in_waves();
  }

  // The order in which objects are left where they are, from 0 up. One that has moved is doubted most, and then one
  // that a changing dependent refers to. Otherwise one that changes goes first, since its place is evidence for others.
  int doubt_level(InstanceId slot) const {
    const auto& dependents = dependents_[slot];
    const bool blamed =
        std::any_of(dependents.begin(), dependents.end(), [&](auto d) { return summaries_[d].is_changed; });
    return (summaries_[slot].has_moved() ? 4 : 0) + (blamed ? 2 : 0) + (summaries_[slot].is_changed ? 0 : 1);
  }

  // Leaves where they are the objects of this level which nothing suits better, and follows that up.
  void leave_in_place(int level) {
    Objects content;
    for (InstanceId slot{}; slot < summaries_.size(); ++slot) {
      if (!is_open(slot) || !is_free(slot) || doubt_level(slot) != level) continue;
      const Objects best = choose(slot).best;
      if (std::binary_search(best.begin(), best.end(), slot)) content.push_back(slot);
    }
    for (const InstanceId slot : content) {
      result_.stays_by_default[slot] = true;
      assign(slot, slot);
    }
    if (!content.empty()) place_all();
  }

  void note_candidates(InstanceId slot, std::map<const Objects*, std::size_t>& samples) {
    const Choice choice = choose(slot);
    if (choice.best.empty() || std::binary_search(choice.best.begin(), choice.best.end(), slot)) return;
    undecided_.insert(slot);
    if (choice.sampled_from != nullptr && ++samples[choice.sampled_from] > kSample) return;
    for (const InstanceId object : choice.sampled_from != nullptr ? *choice.sampled_from : choice.best) {
      if (is_free(object)) result_.candidates[object].push_back(slot);
    }
  }

  void note_disputes(InstanceId object, InstanceId slot) {
    for (const Dependency& dependency : summaries_[slot].refers) {
      const auto held = at_same_path(summaries_[object].holds, dependency);
      if (held.size() == 1 && held.front().other != result_.object_at[dependency.other])
        result_.disputed[dependency.other] = true;
    }
  }

  void conclude() {
    std::map<const Objects*, std::size_t> samples;
    index_unplaced();
    for (InstanceId slot{}; slot < summaries_.size(); ++slot) {
      if (is_open(slot)) note_candidates(slot, samples);
    }
    concluded_ = true;
    for (InstanceId slot{}; slot < summaries_.size(); ++slot) {
      if (result_.object_at[slot] == kNobody) continue;
      result_.fit[slot] = fit_of(result_.object_at[slot], slot);
      if (summaries_[slot].is_object) result_.occupant_fit[slot] = fit_of(slot, slot);
      note_disputes(result_.object_at[slot], slot);
    }
  }

  const ById<InstanceId, RecordedInstance>& instances_;
  const Summaries& summaries_;
  std::vector<bool> must_stay_;
  std::vector<Objects> dependents_;         // by slot: the slots that refer to it
  std::vector<std::set<InstanceId>> held_;  // by slot: the objects that its dependents held
  std::set<InstanceId> dirty_;              // slots with new evidence
  std::set<InstanceId> undecided_;          // slots that are left with candidates and no object
  ObjectIndex unplaced_;
  bool by_address_ = false;  // in the last rounds, a like address counts as evidence
  bool concluded_ = false;   // from then on, a slot without an object gets a new one, which nothing can hold yet
  Placement result_;
};

auto rank(const Fit& fit) {
  return std::tuple(fit.differences, fit.wrong_dependencies, !fit.held, fit.cosmetic_differences, !fit.same_block,
                    -fit.likeness);
}

}  // namespace

bool Fit::beats(const Fit& other) const { return rank(*this) < rank(other); }

Placement place_objects(const Workspace& workspace, const Summaries& summaries, const std::vector<bool>& must_stay) {
  return Solver(workspace, summaries).solve(must_stay);
}

}  // namespace tfreach::ingest::moves
