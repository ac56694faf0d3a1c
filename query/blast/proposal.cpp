// The changes of plans that are not in the store, as the start of a blast.
#include <algorithm>

#include "query/blast/plan_owners.sql.hpp"
#include "query/blast/planned_workspace.hpp"
#include "schema/conventions.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::query {
namespace {

std::string stored_address(const Instance& instance) {
  return to_string(instance.previous_address.value_or(instance.address));
}

// The workspace that has at least half of the plan's objects at their addresses, and more than any other has.
std::string workspace_of_plan(Session& session, const Snapshot& plan) {
  std::vector<Cell> objects;
  for (const Instance& instance : plan.instances) {
    if (instance.address.kind == NodeKind::resource && !instance.cloud_id.empty())
      objects.push_back(
          json_array(std::vector{instance.cloud_id, stored_address(instance), to_string(instance.address)}));
  }
  const Table owners = session.look_up(embedded::plan_owners_sql, {{"objects", json_array(objects)}});
  const auto shared = [&](std::size_t rank) { return rank < owners.size() ? owners[rank]["objects"].integer() : 0; };
  if (shared(0) > shared(1) && 2 * static_cast<std::size_t>(shared(0)) >= objects.size())
    return owners[0]["workspace"].text();
  BlastRefusal refusal(BlastRefusal::unclear_workspace, owners.texts("workspace"));
  for (const Row owner : owners) refusal.counts.push_back(owner["objects"].integer());
  refusal.counts.push_back(objects.size());
  throw std::move(refusal);
}

class PlanReader {
 public:
  PlanReader(Session& session, const Snapshot& plan, const std::string& workspace, Start& start)
      : name_(workspace), plan_(plan), start_(start), workspace_(session, workspace, start) {}

  void run() {
    if (plan_.errored || !plan_.complete)
      start_.gaps.push_back({plan_.errored ? Gap::Code::plan_failed : Gap::Code::plan_partial, name_});
    if (std::ranges::count(plan_.warnings, "no-actions", &Warning::code) > 0)
      start_.gaps.push_back({Gap::Code::plan_without_actions, name_});
    for (const Instance& instance : plan_.instances) add_instance(instance);
    for (const OutputChange& change : plan_.output_changes)
      workspace_.add_output(plan_.nodes[change.output].address.name, change.path, Action(change.action),
                            change.unknown);
    for (const SearchTerm& term : plan_.search_terms) add_term(term);
    workspace_.add_gap(Gap::Code::deposed_objects, deposed_);
    workspace_.add_gaps_of_outputs();
  }

 private:
  void add_instance(const Instance& instance) {
    const Action action = instance.action();
    if (!instance.deposed.empty() && action == Action::destroy) {
      deposed_.push_back(to_string(instance.address));
      add_unstored(instance, EffectKind::destroy);
    }
    if (!instance.deposed.empty() || instance.address.kind != NodeKind::resource) return;
    const std::optional<EffectKind> effect = effect_of_action(action);
    if (!effect) return;
    const std::int64_t id =
        action == Action::create ? 0 : workspace_.id_of(instance.address, instance.previous_address);
    add_change(instance, id);
    if (id == 0) {
      if (action != Action::create) workspace_.add_gap(Gap::Code::not_in_store, {to_string(instance.address)});
      return add_unstored(instance, *effect);
    }
    workspace_.add_object(id, *effect, std::nullopt);
    for (const Change& change : instance.changes) workspace_.add_argument(id, *effect, change, std::nullopt);
  }

  void add_term(const SearchTerm& term) {
    if (!term.reader.is_instance()) return;
    const Address& reader = plan_.instances[term.reader.instance()].address;
    start_.terms.push_back({workspace_.id_of(reader), name_, to_string(reader), term.object, term.argument,
                            term.attribute, term.value, term.basis});
  }

  void add_change(const Instance& instance, std::int64_t id) {
    ObjectChange change{id, name_, to_string(instance.address), instance.address.type, instance.action()};
    change.paths = instance.changes;
    (change.action == Action::create ? change.after : change.before) = instance.attributes;
    if (change.action == Action::update || change.action == Action::replace) change.after = instance.planned;
    start_.changes.push_back(std::move(change));
  }

  void add_unstored(const Instance& instance, EffectKind kind) {
    Effect effect{.workspace = name_,
                  .address = to_string(instance.address),
                  .kind = kind,
                  .is_subject = true,
                  .type = instance.address.type,
                  .cloud_id = instance.cloud_id,
                  .is_deposed = !instance.deposed.empty()};
    effect.stateful = effect.loses_object() && follows(Convention::stateful, effect.type);
    start_.unstored.push_back(std::move(effect));
  }

  const std::string& name_;
  const Snapshot& plan_;
  Start& start_;
  PlannedWorkspace workspace_;
  std::vector<std::string> deposed_;
};

void add_plan(Session& session, const ProposedPlan& proposed, Start& start) {
  const Snapshot& plan = *proposed.snapshot;
  if (!has_input(plan, Origin::plan)) throw BlastRefusal(BlastRefusal::not_a_plan);
  const std::string name = proposed.workspace ? *proposed.workspace : workspace_of_plan(session, plan);
  if (!start.planned.emplace(resolve_workspace(session, name), name).second)
    throw BlastRefusal(BlastRefusal::planned_twice, {name});
  start.workspaces.push_back(name);
  PlanReader(session, plan, name, start).run();
}

}  // namespace

Start proposing(Session& session, const BlastRequest& request) {
  Start start;
  for (std::size_t at = 0; at < request.plans.size(); ++at) {
    try {
      add_plan(session, request.plans[at], start);
    } catch (BlastRefusal& refusal) {
      refusal.plan = at;
      throw;
    }
  }
  return start;
}

}  // namespace tfreach::query
