#include "ingest/analysis/moves/audit.hpp"

#include <algorithm>
#include <numeric>

#include "ingest/analysis/moves/evidence.hpp"
#include "ingest/analysis/moves/fixes.hpp"

namespace tfreach::ingest {
namespace moves {
namespace {

constexpr std::size_t kMaxCandidates = 4;

struct Verdict {
  std::string status;
  std::string note;
  std::string belongs_at = {};
};

// Comparing values is the dear part, and most plans neither move nor destroy anything.
bool needs_comparing(const Workspace& workspace, const std::vector<Journey>& journeys) {
  for (InstanceId id{}; id < journeys.size(); ++id) {
    const Action action = workspace.instances[id].action();
    if (!journeys[id].pending.empty() || action == Action::replace || action == Action::destroy ||
        action == Action::update)
      return true;
  }
  return false;
}

class Audit {
 public:
  Audit(const Workspace& workspace, const StoredValues& stored, const Statements& statements)
      : workspace_(workspace),
        stored_(stored),
        statements_(statements),
        journeys_(trace_journeys(workspace, statements)),
        uses_(statements.all().size()) {}

  MoveAudit run(const Secrets& secrets, const std::vector<Flow>& flows) && {
    if (needs_comparing(workspace_, journeys_)) {
      profiles_.emplace(workspace_, flows);
      found_ = find_misplacements(workspace_, *profiles_, journeys_);
      lift_to_modules(found_, workspace_, *profiles_, journeys_);
    }
    for (const Relocation& relocation : found_.relocations) relocations_.emplace(relocation.object, &relocation);
    std::vector<InstanceId> order(journeys_.size());
    std::iota(order.begin(), order.end(), InstanceId());
    std::sort(order.begin(), order.end(),
              [&](auto a, auto b) { return journeys_[a].origin() < journeys_[b].origin(); });
    for (const InstanceId object : order) list_object(object);
    list_idle_statements();
    if (found_.relocations.empty()) return std::move(audit_);
    audit_.arguments = distinguishing_arguments(workspace_, secrets, *profiles_, found_, chains_);
    audit_.collateral = collateral_changes(workspace_, flows, *profiles_, found_, chains_);
    audit_.fixes = plan_fixes(workspace_, statements_, journeys_, found_.relocations, chains_);
    return std::move(audit_);
  }

 private:
  // What a statement does in this workspace.
  struct Use {
    bool listed = false;              // it is on an object's chain
    std::vector<InstanceId> arrived;  // objects that are where it leads
  };

  void add_chain(const std::vector<Hop>& hops, std::size_t pending_hops, const Verdict& verdict,
                 const std::string& cloud_id) {
    ++chain_;
    for (std::size_t at = 0; at < hops.size(); ++at) {
      const Statement* statement = hops[at].statement;
      if (statement != nullptr) uses_[statements_.position(*statement)].listed = true;
      audit_.moves.push_back({spell(hops[at].from), spell(hops[at].to), chain_, static_cast<int>(at + 1),
                              verdict.status, statement != nullptr ? statement->place : Place{}, cloud_id,
                              verdict.belongs_at, verdict.note, at < pending_hops});
    }
  }

  void list_object(InstanceId object) {
    const Journey& journey = journeys_[object];
    for (const Hop& hop : journey.spent) uses_[statements_.position(*hop.statement)].arrived.push_back(object);
    const std::optional<Verdict> verdict = judge(object);
    if (!verdict) return;
    std::vector<Hop> hops = journey.pending;
    hops.insert(hops.end(), journey.untaken.begin(), journey.untaken.end());
    const std::size_t pending_hops = hops.size();
    if (hops.empty() && verdict->status == "crossed") hops = journey.spent;
    if (hops.empty()) {
      // No statement is to blame, so the hop is the one that is missing, or stands still.
      const bool is_missing = verdict->status == "missing";
      hops.push_back({journey.address, is_missing ? relocations_.at(object)->target : journey.address});
    }
    add_chain(hops, pending_hops, *verdict, stored_.cloud_ids[object]);
    chains_[object] = chain_;
  }

  std::optional<Verdict> judge(InstanceId object) const {
    const Journey& journey = journeys_[object];
    const auto relocation = relocations_.find(object);
    if (!journey.untaken.empty()) {
      Verdict verdict = judge_untaken(object);
      if (relocation != relocations_.end() && !relocation->second->surplus) {
        verdict.belongs_at = spell(relocation->second->target);
      }
      return verdict;
    }
    if (relocation != relocations_.end()) return judge_misplaced(*relocation->second);
    if (const auto trade = found_.trades.find(object); trade != found_.trades.end()) {
      const char* what = (*profiles_)[object].is_changed ? "arguments" : "dependents";
      return Verdict{"ambiguous", std::string("it trades ") + what + " with " +
                                      spell(journeys_[trade->second].address) +
                                      "; unless that is meant, they are crossed"};
    }
    const auto candidates = found_.placement.candidates.find(object);
    if (candidates != found_.placement.candidates.end() &&
        (!journey.pending.empty() || !(*profiles_)[object].is_kept)) {
      return judge_twin(candidates->second);
    }
    return journey.pending.empty() ? std::nullopt : std::optional(judge_arrival(object));
  }

  Verdict judge_untaken(InstanceId object) const {
    const RecordedInstance& instance = workspace_.instances[object];
    const Action action = instance.action();
    if (action == Action::destroy) {
      return {"blocked", "the state already has something at the target, so the plan destroys this object instead"};
    }
    if (action != Action::none)
      return {"unknown", "the plan does not take this move: it was made from another configuration"};
    const auto target = parse_address(spell(journeys_[object].untaken.front().to));
    const auto occupant = target ? workspace_.find_instance(*target) : std::nullopt;
    if (occupant && journeys_[*occupant].untaken.empty() && workspace_.instances[*occupant].in_state) {
      return {"blocked", "the state already has something at the target, so a plan would destroy this object"};
    }
    return {"unknown", "the move is yet to be made, and only a plan shows what the target wants"};
  }

  bool only_makes_way(const Relocation& relocation) const {
    const Placement& placement = found_.placement;
    return relocation.carried == 0 && placement.object_at[relocation.object] != kNobody &&
           placement.incumbent_fit[relocation.object].is_perfect() && !placement.fit[relocation.slot].held;
  }

  Verdict judge_misplaced(const Relocation& relocation) const {
    const Journey& journey = journeys_[relocation.object];
    const std::string status = relocation.crossed ? "crossed" : "missing";
    if (relocation.surplus) return {status, "no address wants this object any more, and it must make way"};
    const bool is_deleted = (*profiles_)[relocation.object].is_deleted();
    std::string note = is_deleted ? "destroyed here, and created alike there" : "its index has shifted";
    if (only_makes_way(relocation)) {
      note = "it is like the object that belongs here and nothing holds it, so it takes an address that falls vacant";
    } else if (relocation.crossed && !journey.pending.empty()) {
      note = "it arrives at the wrong address";
    } else if (relocation.crossed) {
      note = journey.spent.empty() ? "unless the swap is meant, the state has it at the wrong address"
                                   : "the state already has it at the wrong address";
    } else if (relocation.slot != kNobody && found_.placement.fit[relocation.slot].likeness > 0) {
      note += ", under the same name or key";
    }
    return {status, note, spell(relocation.target)};
  }

  Verdict judge_twin(const std::vector<InstanceId>& slots) const {
    std::string note = "nothing tells it from others that are alike; it may belong at ";
    for (std::size_t at = 0; at < std::min(slots.size(), kMaxCandidates); ++at) {
      note.append(at == 0 ? "" : " or ").append(spell(journeys_[slots[at]].address));
    }
    return {"ambiguous", slots.size() >= kMaxCandidates ? note + ", among others" : note};
  }

  Verdict judge_arrival(InstanceId object) const {
    const RecordedInstance& instance = workspace_.instances[object];
    const Action action = instance.action();
    if (action == Action::destroy)
      return {"dropped", "nothing is declared at the target, so the plan destroys the object"};
    if (action == Action::replace) return {"ok", "the plan replaces it, but it suits no other address better"};
    if (found_.placement.presumed[object] && journeys_[object].is_rekeyed()) {
      return {"ok", "others are configured alike and no dependent tells them apart, so a swap would not show"};
    }
    return {"ok", journeys_[object].implied ? "implied by a change of count" : ""};
  }

  Verdict judge_idle(const Statement& statement) const {
    if (statement.cycle != 0) return {"cyclic", "these blocks lead back to their start, so Terraform refuses to plan"};
    if (!statement.fault.empty()) return {"rejected", "Terraform refuses this block: " + statement.fault};
    if (!has_input(workspace_, Origin::plan) && !has_input(workspace_, Origin::state)) {
      return {"unknown", "only a plan or a state shows what it matches"};
    }
    const auto& arrived = uses_[statements_.position(statement)].arrived;
    const auto is_omitted = [&](InstanceId object) { return workspace_.instances[object].actions.empty(); };
    if (workspace_.errored && std::all_of(arrived.begin(), arrived.end(), is_omitted)) {
      return {"unknown", "the plan failed before it showed what this block matches"};
    }
    return arrived.empty() ? Verdict{"dead", "it matches nothing"} : Verdict{"spent", "already in the state"};
  }

  static Hop hop_of(const Statement& statement) {
    return {joined(statement.scope, statement.from), joined(statement.scope, statement.to), &statement};
  }

  // Statements that move no object now make chains of their own, each going on from where another ends.
  void list_idle_statements() {
    std::multimap<Steps, const Statement*> by_from;
    for (const Statement& statement : statements_.all()) by_from.emplace(hop_of(statement).from, &statement);
    for (const Statement& first : statements_.all()) {
      if (uses_[statements_.position(first)].listed) continue;
      const Verdict verdict = judge_idle(first);
      std::vector<Hop> hops;
      for (const Statement* statement = &first; statement != nullptr;) {
        bool& listed = uses_[statements_.position(*statement)].listed;
        if (listed || judge_idle(*statement).status != verdict.status) break;
        listed = true;
        hops.push_back(hop_of(*statement));
        const auto next = by_from.find(hops.back().to);
        statement = next == by_from.end() ? nullptr : next->second;
      }
      const auto& arrived = uses_[statements_.position(first)].arrived;
      add_chain(hops, 0, verdict, arrived.size() == 1 ? stored_.cloud_ids[arrived.front()] : "");
    }
  }

  const Workspace& workspace_;
  const StoredValues& stored_;
  const Statements& statements_;
  std::vector<Journey> journeys_;
  std::vector<Use> uses_;
  std::optional<Profiles> profiles_;
  Misplacements found_;
  std::map<InstanceId, const Relocation*> relocations_;
  std::map<InstanceId, int> chains_;
  int chain_ = 0;
  MoveAudit audit_;
};

}  // namespace
}  // namespace moves

MoveAudit audit_moves(const Workspace& workspace, const Secrets& secrets, const StoredValues& stored,
                      const std::vector<Flow>& flows) {
  const moves::Statements statements(workspace.configuration);
  const auto& instances = workspace.instances;
  const auto is_at_stake = [](const RecordedInstance& instance) {
    const bool is_changed = instance.in_state && instance.action().is_pending();
    return instance.previous_address || (is_changed && instance.address.kind == NodeKind::resource);
  };
  if (statements.all().empty() && std::none_of(instances.begin(), instances.end(), is_at_stake)) return {};
  return moves::Audit(workspace, stored, statements).run(secrets, flows);
}

}  // namespace tfreach::ingest
