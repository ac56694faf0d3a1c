#include "ingest/analysis/moves/audit.hpp"

#include <map>
#include <set>

#include "ingest/analysis/moves/report.hpp"
#include "ingest/analysis/moves/storable_values.hpp"

namespace tfreach::ingest::moves {
namespace {

// Comparing values takes most of the time, and most plans neither move nor change any object.
bool needs_comparing(const Workspace& workspace) {
  for (InstanceId id{}; id < workspace.instances.size(); ++id) {
    const Action action = workspace.instances[id].action();
    if (action == Action::replace || action == Action::destroy || action == Action::update) return true;
    if (!workspace.moves.chain(id).planned.empty()) return true;
  }
  return false;
}

Hop hop_of(const Statement& statement) {
  return {joined(statement.scope, statement.from), joined(statement.scope, statement.to), &statement};
}

// Numbers the chains, and writes a row for each hop.
class ChainList {
 public:
  ChainList(const Workspace& workspace, const ById<InstanceId, std::string>& cloud_ids)
      : workspace_(workspace), cloud_ids_(cloud_ids) {}

  // In the order of their addresses in the state. Tells each misplaced object its number.
  void add_objects(const Summaries& summaries, Misplacements& found) {
    std::multimap<Steps, std::pair<InstanceId, Verdict>> judged;
    for (InstanceId object{}; object < workspace_.instances.size(); ++object) {
      for (const Hop& hop : workspace_.moves.chain(object).spent) arrived_[hop.statement].push_back(object);
      if (auto verdict = judge_object(workspace_, summaries, found, object)) {
        judged.emplace(steps_of(workspace_.state_address(object)), std::pair(object, std::move(*verdict)));
      }
    }
    for (const auto& [origin, entry] : judged) {
      const auto& [object, verdict] = entry;
      const Chain& chain = workspace_.moves.chain(object);
      std::vector<Hop> hops = chain.planned;
      hops.insert(hops.end(), chain.unplanned.begin(), chain.unplanned.end());
      const bool pending = !hops.empty();
      if (hops.empty() && verdict.status == MoveStatus::crossed) hops = chain.spent;
      // With no statement to blame, the chain is the one hop that is missing, or else a hop from the address to itself.
      if (hops.empty()) hops = {{origin, verdict.status == MoveStatus::missing ? found.find(object)->target : origin}};
      add(hops, pending, verdict, cloud_ids_[object]);
      if (found.find(object) != nullptr) found.objects[found.positions.at(object)].chain = chains_;
    }
  }

  // Statements that move no object now make chains of their own, each going on from where another ends.
  void add_idle_statements() {
    const std::vector<Statement>& statements = workspace_.moves.statements().all();
    const auto judge = [&](const Statement* statement) {
      return judge_idle(workspace_, *statement, arrived_[statement]);
    };
    std::map<Steps, const Statement*> by_from;
    for (const Statement& statement : statements) by_from.emplace(hop_of(statement).from, &statement);
    for (const Statement& first : statements) {
      if (listed_.contains(&first)) continue;
      const Verdict verdict = judge(&first);
      std::vector<Hop> hops;
      const Statement* next = &first;
      while (next != nullptr && judge(next).status == verdict.status && listed_.insert(next).second) {
        hops.push_back(hop_of(*next));
        next = by_from[hops.back().to];
      }
      const std::vector<InstanceId>& arrived = arrived_[&first];
      add(hops, false, verdict, arrived.size() == 1 ? cloud_ids_[arrived.front()] : "");
    }
  }

  std::vector<Move> rows() && { return std::move(rows_); }

 private:
  void add(const std::vector<Hop>& hops, bool pending, const Verdict& verdict, const std::string& cloud_id) {
    ++chains_;
    int number = 0;
    for (const Hop& hop : hops) {
      listed_.insert(hop.statement);
      rows_.push_back({spell(hop.from), spell(hop.to), chains_, ++number, verdict.status,
                       hop.statement != nullptr ? hop.statement->place : Place{}, cloud_id, verdict.belongs_at,
                       verdict.note, pending});
    }
  }

  const Workspace& workspace_;
  const ById<InstanceId, std::string>& cloud_ids_;
  std::set<const Statement*> listed_;
  std::map<const Statement*, std::vector<InstanceId>> arrived_;  // the objects that are where it leads
  int chains_ = 0;
  std::vector<Move> rows_;
};

}  // namespace
}  // namespace tfreach::ingest::moves

namespace tfreach::ingest {

MoveAudit audit_moves(const Workspace& workspace, const Secrets& secrets, const StoredValues& stored,
                      const std::vector<Flow>& flows) {
  return audit_moves(workspace, flows, stored.cloud_ids, moves::StorableValues(workspace, secrets));
}

MoveAudit audit_moves(const Workspace& workspace, const std::vector<Flow>& flows,
                      const ById<InstanceId, std::string>& cloud_ids, const MayShow& may_show) {
  const auto summaries = moves::needs_comparing(workspace) ? moves::Summaries(workspace, flows) : moves::Summaries();
  moves::Misplacements found = find_misplacements(workspace, summaries);
  move_whole_modules(found, workspace, summaries);
  moves::ChainList chains(workspace, cloud_ids);
  chains.add_objects(summaries, found);
  chains.add_idle_statements();
  if (found.objects.empty()) return {std::move(chains).rows()};
  return {std::move(chains).rows(), distinguishing_arguments(workspace, may_show, summaries, found),
          collateral_changes(workspace, flows, summaries, found), plan_fixes(workspace, summaries, found)};
}

}  // namespace tfreach::ingest
