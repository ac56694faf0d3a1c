#include "query/blast/blast.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "query/blast/apply_order.hpp"
#include "query/blast/between_plans.hpp"
#include "query/blast/consequences.hpp"
#include "query/blast/contents.hpp"
#include "query/blast/edit.hpp"
#include "query/blast/effects.hpp"
#include "query/blast/hidden.hpp"
#include "query/blast/lifecycle.hpp"
#include "query/blast/owners_by_name.sql.hpp"
#include "query/blast/searches.hpp"
#include "query/blast/start.hpp"
#include "schema/conventions.hpp"
#include "store/ids.hpp"

namespace tfreach::query {
namespace {

// Nothing can be done to a subject that is gone, unless a refresh has only found it lost and the plan creates it again.
BlastRequest without_gone_subjects(Session& session, BlastRequest request) {
  std::erase_if(request.subjects, [&](const Subject& subject) {
    if (!subject.gone) return false;
    if (request.kind == BlastRequest::Kind::change)
      throw BlastRefusal(BlastRefusal::gone_object, {subject.gone->value, to_string(subject)});
    const std::vector<StoredObject> now = objects_of(session, subject.instances);
    return request.kind != BlastRequest::Kind::lost || now.empty() || now.front().in_state;
  });
  return request;
}

Start start_of_kind(Session& session, const BlastRequest& request) {
  if (request.kind == BlastRequest::Kind::plan) return proposing(session, request);
  if (request.kind == BlastRequest::Kind::edit) return editing(session, request);
  if (request.kind == BlastRequest::Kind::change) return changing(session, request);
  if (request.kind == BlastRequest::Kind::lost) return losing(session, request);
  return request.kind == BlastRequest::Kind::destroy ? destroying(session, request) : replacing(session, request);
}

Start start_of(Session& session, const BlastRequest& request) {
  Start start = start_of_kind(session, without_gone_subjects(session, request));
  for (const Subject& subject : request.subjects) {
    if (subject.gone) add_gone_subject(session, *subject.gone, start);
  }
  return start;
}

// Adds what the store knows of the effect's object.
void describe(Effect& effect, const StoredObject& object, const Start& start) {
  effect.type = object.type;
  effect.cloud_id = object.cloud_id;
  const bool is_predicted = start.is_edit && effect.is_subject;
  if (!is_predicted) effect.creates_first = object.create_before_destroy;
  // A plan that is given or predicted takes the place of the stored one.
  if (!start.has_plan(effect.id) && object.action.is_pending() && object.action != Action::open)
    effect.pending = object.action;
  if (effect.kind == EffectKind::dangling || effect.kind == EffectKind::change) return;
  effect.is_replaced_anyway = effect.kind == EffectKind::update && effect.pending == Action::replace;
  if (effect.is_replaced_anyway) effect.kind = EffectKind::replace;
  effect.is_lost = effect.kind == EffectKind::create;
  effect.stateful = (effect.loses_object() || effect.is_lost) && follows(Convention::stateful, effect.type);
}

std::vector<Effect> described_effects(Session& session, const Start& start, const std::vector<Arrival>& arrivals,
                                      Consequences& consequences) {
  std::vector<Effect> effects = strongest_effects(arrivals, /*are_of_plans=*/!start.planned.empty());
  if (start.is_edit) adopt_predictions(start.predicted, effects);
  std::vector<std::int64_t> ids(effects.size());
  std::ranges::transform(effects, ids.begin(), &Effect::id);
  const std::vector<StoredObject> objects = objects_of(session, ids);
  std::unordered_map<std::int64_t, const StoredObject*> by_id;
  for (const StoredObject& object : objects) by_id[object.id] = &object;
  for (Effect& effect : effects) {
    if (effect.kind == EffectKind::gone) {
      effect.cloud_id = std::ranges::find(start.gone, effect.id, &GoneId::id)->value;
    } else if (const auto object = by_id.find(effect.id); object != by_id.end()) {
      describe(effect, *object->second, start);
      consequences.add_effect(effect, *object->second);
    }
  }
  effects.insert(effects.end(), start.unstored.begin(), start.unstored.end());
  return effects;
}

// The instances that depend on a subject, and that neither change nor lie in a container that goes.
std::vector<std::pair<std::string, std::string>> unaffected_in(const Blast& blast, const Start& start) {
  std::unordered_set<std::int64_t> subject_nodes;
  for (const StoredObject& object : start.objects) subject_nodes.insert(object.node);
  std::unordered_set<std::int64_t> affected;
  std::map<std::int64_t, std::string> names;
  for (const Effect& effect : blast.effects) {
    affected.insert(effect.id);
    names.try_emplace(store::workspace_of(effect.id), effect.workspace);
  }
  std::vector<std::pair<std::string, std::string>> unaffected;
  for (const OrderedAfter& instance : start.dependents) {
    if (instance.id != 0 && !affected.contains(instance.id) && !subject_nodes.contains(instance.node))
      unaffected.emplace_back(names[store::workspace_of(instance.id)], instance.address);
  }
  std::set<std::pair<std::string, std::string>> inside;
  for (const Content& content : blast.contents) inside.emplace(content.workspace, content.address);
  std::erase_if(unaffected, [&](const auto& instance) { return inside.contains(instance); });
  std::sort(unaffected.begin(), unaffected.end());
  return unaffected;
}

std::vector<Holder> distinct_holders(const std::vector<HolderId>& found) {
  std::set<std::tuple<std::int64_t, std::optional<std::string>, std::string, std::string>> listed;
  std::vector<Holder> holders;
  for (const HolderId& holder : found) {
    if (listed.emplace(holder.id, holder.deposed, holder.attribute, holder.value).second)
      holders.push_back(static_cast<const Holder&>(holder));
  }
  return holders;
}

// Fills in the answer's lists of workspaces. Its effects are sorted already.
void list_workspaces(Blast& blast, const Start& start, const ApplyOrder& order) {
  blast.subject_workspaces = start.workspaces;
  for (const Effect& effect : blast.effects) {
    if (effect.kind == EffectKind::gone) {
      blast.gone_workspaces.push_back(effect.workspace);
    } else if (effect.kind != EffectKind::dangling &&
               (blast.apply_order.empty() || blast.apply_order.back() != effect.workspace)) {
      blast.apply_order.push_back(effect.workspace);
    }
  }
  std::set<std::string> all(order.workspaces().begin(), order.workspaces().end());
  all.insert(start.workspaces.begin(), start.workspaces.end());
  for (const Failure& failure : blast.failures) all.insert(failure.workspace);
  for (const Holder& holder : blast.holders) all.insert(holder.workspace);
  for (const Content& content : blast.contents) all.insert(content.workspace);
  blast.workspaces.assign(all.begin(), all.end());
}

template <typename Object>
void name_owners(Session& session, std::vector<Object>& objects) {
  if (objects.empty()) return;
  std::vector<Cell> names;
  names.reserve(objects.size());
  for (const Object& object : objects) names.push_back(json_array(std::vector{object.workspace, object.address}));
  const Table owners = session.look_up(embedded::owners_by_name_sql, {{"objects", json_array(names)}});
  for (const Row row : owners) read_cell(row["owner"], objects[row.index].owner);
}

}  // namespace

Blast blast_radius(Session& session, const BlastRequest& request) {
  const Start start = start_of(session, request);
  std::vector<Arrival> arrivals = spread_between_plans(session, start, start.arrivals);
  const BrokenSearches searches = broken_searches(session, start, arrivals);
  // A look-up that will find another object changes what reads it, so the spread runs again from there too.
  if (!searches.rereads.empty()) {
    std::vector<Arrival> first = start.arrivals;
    first.insert(first.end(), searches.rereads.begin(), searches.rereads.end());
    arrivals = spread_between_plans(session, start, first);
  }

  Consequences consequences(start, searches);
  std::vector<Effect> effects = described_effects(session, start, arrivals, consequences);
  for (const Arrival& arrival : arrivals) consequences.add_arrival(arrival);
  LifecycleOutcome lifecycles = follow_lifecycles(arrivals, effects);
  consequences.add_failures(lifecycles.failures);
  consequences.add_failures(start.failures);
  consequences.add_failures(failures_until_repair(session, start, arrivals));
  const ApplyOrder order(start, arrivals);
  for (const std::string& name : order.on_cycles()) consequences.add_to_gap(Gap::Code::workspace_cycle, name, name);

  Blast blast{
      .effects = order.sorted(std::move(effects)),
      .failures = consequences.failures(),
      .holders = distinct_holders(start.holders),
      .actions = std::move(lifecycles.actions),
      .conditions = consequences.conditions(session),
      .gaps = start.gaps,
      .replaces_first_subject = !start.arrivals.empty() && start.arrivals.front().effect == EffectKind::replace};
  Contents contents = contents_of(session, blast.effects);
  blast.contents = std::move(contents.objects);
  blast.unaffected = unaffected_in(blast, start);
  list_workspaces(blast, start, order);
  append(blast.gaps, searches.gaps);
  append(blast.gaps, contents.gaps);
  append(blast.gaps, consequences.gaps());
  append(blast.gaps, what_may_hide_effects(session, start, arrivals));
  name_owners(session, blast.effects);
  name_owners(session, blast.failures);
  name_owners(session, blast.contents);
  return blast;
}

}  // namespace tfreach::query
