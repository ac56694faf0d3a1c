#include "query/blast/blast.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "query/blast/between_plans.hpp"
#include "query/blast/contents.hpp"
#include "query/blast/edit.hpp"
#include "query/blast/effects.hpp"
#include "query/blast/hidden.hpp"
#include "query/blast/lifecycle.hpp"
#include "query/blast/owners_by_name.sql.hpp"
#include "query/blast/rechecked.sql.hpp"
#include "query/blast/searches.hpp"
#include "query/blast/start.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"
#include "schema/digraph.hpp"
#include "store/ids.hpp"

namespace tfreach::query {
namespace {

// Turns the arrivals of a spread into the answer.
class Assembly {
 public:
  Assembly(Session& session, const Start& start)
      : session_(session), start_(start), arrivals_(spread_between_plans(session, start, start.arrivals)) {
    blast_.gaps = start.gaps;
    follow_searches();
    blast_.effects = strongest_effects(arrivals_, !start.planned.empty());
    if (start.is_edit) adopt_predictions(start.predicted, blast_.effects);
    blast_.subject_workspaces = start.workspaces;
    blast_.replaces_first_subject = !start.arrivals.empty() && start.arrivals.front().effect == EffectKind::replace;
  }

  Blast run() && {
    describe_objects();
    blast_.effects.insert(blast_.effects.end(), start_.unstored.begin(), start_.unstored.end());
    for (const Arrival& arrival : arrivals_) note_consequence(arrival);
    LifecycleOutcome lifecycles = follow_lifecycles(arrivals_, blast_.effects);
    blast_.actions = std::move(lifecycles.actions);
    for (const Failure& failure : lifecycles.failures) fail(failure);
    for (const Failure& failure : start_.failures) fail(failure);
    for (const Failure& failure : failures_until_repair(session_, start_, arrivals_)) fail(failure);
    for (auto& [key, failure] : failures_) blast_.failures.push_back(std::move(failure));
    blast_.conditions = rows_as<RecheckedCondition>(session_.ask(
        embedded::rechecked_sql, {{"nodes", json_array(changed_nodes_)}, {"reading", json_array(reading_)}}));
    blast_.conditions.insert(blast_.conditions.end(), start_.conditions.begin(), start_.conditions.end());
    order_workspaces();
    sort_effects();
    list_unaffected();
    list_holders();
    list_contents();
    list_gaps();
    name_owners(blast_.effects);
    name_owners(blast_.failures);
    name_owners(blast_.contents);
    return std::move(blast_);
  }

 private:
  // The workspace, the address and the reason; and, as an edit may break one block in several ways, where and at what.
  using FailureKey = std::tuple<std::string, std::string, FailureReason, int, std::string>;

  void fail(const Failure& failure) {
    const std::string detail = failure.place.file.empty() ? "" : failure.place.file + '\n' + failure.argument;
    const FailureKey key{failure.workspace, failure.address, failure.reason, failure.place.line, detail};
    Failure& known = failures_.try_emplace(key, failure).first->second;
    if (failure.certainty > known.certainty) known = failure;
  }

  void follow_searches() {
    BrokenSearches broken = broken_searches(session_, start_, arrivals_);
    for (const Failure& failure : broken.failures) {
      // A plan reads its look-ups before it changes anything.
      if (start_.is_edit && failure.workspace == failure.via_workspace) {
        named_[{Gap::Code::own_search, failure.workspace}].insert(failure.workspace + ':' + failure.address);
      } else {
        fail(failure);
      }
    }
    judged_readers_ = std::move(broken.judged);
    append(blast_.gaps, broken.gaps);
    if (broken.rereads.empty()) return;
    broken.rereads.insert(broken.rereads.begin(), start_.arrivals.begin(), start_.arrivals.end());
    arrivals_ = spread_between_plans(session_, start_, broken.rereads);
  }

  void describe_objects() {
    std::vector<std::int64_t> ids;
    ids.reserve(blast_.effects.size());
    for (const Effect& effect : blast_.effects) ids.push_back(effect.id);
    const std::vector<StoredObject> objects = objects_of(session_, ids);
    std::unordered_map<std::int64_t, const StoredObject*> by_id;
    for (const StoredObject& object : objects) by_id[object.id] = &object;
    for (Effect& effect : blast_.effects) {
      if (effect.kind == EffectKind::gone) {
        effect.cloud_id = std::ranges::find(start_.gone, effect.id, &GoneId::id)->value;
        blast_.gone_workspaces.push_back(effect.workspace);
      } else if (const auto object = by_id.find(effect.id); object != by_id.end()) {
        describe(effect, *object->second);
      }
    }
  }

  void describe(Effect& effect, const StoredObject& object) {
    effect.type = object.type;
    effect.cloud_id = object.cloud_id;
    // Another plan has taken the place of the stored one, and what is in that plan has been checked.
    const bool has_plan = start_.has_plan(effect.id);
    const bool is_predicted = start_.is_edit && effect.is_subject;
    if (!is_predicted) effect.creates_first = object.create_before_destroy;
    if (!has_plan && object.action.is_pending() && object.action != Action::open) effect.pending = object.action;
    if (effect.kind == EffectKind::dangling || effect.kind == EffectKind::change) return;
    effect.is_replaced_anyway = effect.kind == EffectKind::update && effect.pending == Action::replace;
    if (effect.is_replaced_anyway) effect.kind = EffectKind::replace;
    effect.is_lost = effect.kind == EffectKind::create;
    effect.stateful = (effect.loses_object() || effect.is_lost) && follows(Convention::stateful, effect.type);
    if (is_predicted && !effect.changes.empty()) note_missing_facts(effect, object);
    if (has_plan && effect.is_subject) return;
    if (effect.loses_object() && object.prevent_destroy)
      fail({effect.workspace, effect.address, FailureReason::prevent_destroy, effect.certainty()});
    const bool stays = effect.kind != EffectKind::destroy;
    if (stays) changed_nodes_.push_back(object.node);
    if (object.kind != NodeKind::resource) return;
    if (!object.in_state) named_[{Gap::Code::not_created, effect.workspace}].insert(effect.address);
    if (stays) note_missing_facts(effect, object);
  }

  void note_missing_facts(const Effect& effect, const StoredObject& object) {
    if (!object.is_catalogued) named_[{Gap::Code::no_catalogue, effect.workspace}].insert(effect.type);
    if (!object.catalogue_fits) named_[{Gap::Code::other_version, effect.workspace}].insert(object.requirement);
  }

  // What an arrival means besides an action: a failure, a gap, or a condition to check again.
  void note_consequence(const Arrival& arrival) {
    const auto add_gap = [&](Gap::Code code) {
      named_[{code, arrival.workspace}].insert(arrival.workspace + ':' + arrival.address);
    };
    const bool reads_elsewhere = takes_output(arrival.link) || arrival.link == LinkKind::lookup;
    // Evaluation finds an output that is gone, and not an object.
    if (start_.is_evaluated(arrival) && !(arrival.link == LinkKind::lookup && !start_.has_other_search(arrival.id)))
      return;
    if (reads_elsewhere && is_of_one_plan(start_) && start_.has_plan(arrival.id) && !start_.has_plan(arrival.via))
      add_gap(Gap::Code::comes_back);
    if (arrival.after_apply == AfterApply::gone) {
      const auto reason =
          arrival.link == LinkKind::lookup ? FailureReason::missing_object : FailureReason::missing_output;
      // A list of what was found only gets shorter.
      const bool is_spared =
          arrival.link == LinkKind::lookup && (judged_readers_.contains(arrival.id) || arrival.argument.ends_with(']'));
      if (reads_elsewhere && !is_spared)
        fail({arrival.workspace, arrival.address, reason, certainty_given(Doubt::fallback), arrival.argument});
    } else if (arrival.flow == FlowKind::count || arrival.flow == FlowKind::for_each) {
      const auto reason =
          arrival.flow == FlowKind::count ? FailureReason::unknown_count : FailureReason::unknown_for_each;
      if (!arrival.unknown) {
        add_gap(Gap::Code::changed_count);
      } else if (arrival.rests_on(Evidence::mentioned)) {
        add_gap(Gap::Code::unevaluated_count);
      } else {
        fail({arrival.workspace, arrival.address, reason, arrival.certainty()});
      }
    } else if (arrival.flow == FlowKind::import && arrival.unknown) {
      fail({arrival.workspace, arrival.address, FailureReason::unknown_import, arrival.certainty()});
    } else if (arrival.flow == FlowKind::provider) {
      add_gap(Gap::Code::changed_provider);
    } else if (arrival.flow == FlowKind::condition) {
      const auto position = std::get<std::int64_t>(parse_attribute_path(arrival.argument).back());
      reading_.push_back(json_array(std::vector{arrival.id, position}));
    }
  }

  // Which waits for which. Its vertices are the positions in `blast_.workspaces`, which it fills.
  Digraph graph_of_workspaces() {
    std::map<std::int64_t, std::string_view> names;
    std::map<std::string_view, Vertex> vertices;
    for (const Arrival& arrival : arrivals_) names.try_emplace(store::workspace_of(arrival.id), arrival.workspace);
    for (const auto& [id, name] : names) vertices[name];
    for (const auto& [reader, read] : start_.reads) vertices.insert({{reader, 0}, {read, 0}});
    for (auto& [name, vertex] : vertices) {
      vertex = static_cast<Vertex>(blast_.workspaces.size());
      blast_.workspaces.emplace_back(name);
    }
    Digraph reads(vertices.size());
    for (const auto& [reader, read] : start_.reads) reads[vertices[reader]].push_back(vertices[read]);
    for (const Arrival& arrival : arrivals_) {
      const std::int64_t producer = store::workspace_of(arrival.via);
      // No plan reads a pasted copy, so evaluation's order stands.
      const bool is_ordered = start_.is_edit && start_.has_plan(arrival.id) && arrival.link == LinkKind::pasted;
      if (arrival.via != 0 && producer != store::workspace_of(arrival.id) && !is_ordered)
        reads[vertices[arrival.workspace]].push_back(vertices[names[producer]]);
    }
    return reads;
  }

  void order_workspaces() {
    const Digraph reads = graph_of_workspaces();
    const Components components = strong_components(reads);
    const Digraph condensed = condense(reads, components);
    std::vector<std::size_t> step(components.count);
    for (Vertex component = 0; component < components.count; ++component) {
      for (const Vertex earlier : condensed[component]) step[component] = std::max(step[component], step[earlier] + 1);
    }
    const std::vector<int> cycles = number_cycles(reads);
    for (Vertex vertex = 0; vertex < reads.size(); ++vertex) {
      const std::string& name = blast_.workspaces[vertex];
      const bool has_subject =
          std::find(start_.workspaces.begin(), start_.workspaces.end(), name) != start_.workspaces.end();
      // Of workspaces that do not wait for each other, those with a subject come first.
      steps_[name] = 2 * step[components.of[vertex]] + (has_subject ? 0 : 1);
      if (cycles[vertex] != 0) named_[{Gap::Code::workspace_cycle, name}].insert(name);
    }
    blast_.workspaces.insert(blast_.workspaces.end(), start_.workspaces.begin(), start_.workspaces.end());
    for (const Failure& failure : blast_.failures) {
      if (std::ranges::count(blast_.workspaces, failure.workspace) == 0) blast_.workspaces.push_back(failure.workspace);
    }
  }

  void sort_effects() {
    std::vector<Effect>& effects = blast_.effects;
    std::vector<std::size_t> steps(effects.size());
    std::vector<std::size_t> order(effects.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t at = 0; at < effects.size(); ++at) steps[at] = steps_[effects[at].workspace];
    // A preview reads like a plan, which has `[2]` before `[10]`.
    std::vector<Address> addresses(start_.is_edit ? effects.size() : 0);
    for (std::size_t at = 0; at < addresses.size(); ++at)
      addresses[at] = parse_address(effects[at].address).value_or(Address());
    const auto key = [&](std::size_t at) { return std::tie(steps[at], effects[at].workspace, effects[at].depth); };
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
      if (key(a) != key(b)) return key(a) < key(b);
      return start_.is_edit ? addresses[a] < addresses[b] : effects[a].address < effects[b].address;
    });
    std::vector<std::size_t> position(effects.size());
    for (std::size_t at = 0; at < order.size(); ++at) position[order[at]] = at;
    std::vector<Effect> sorted;
    sorted.reserve(effects.size());
    for (const std::size_t at : order) {
      Effect& effect = sorted.emplace_back(std::move(effects[at]));
      if (effect.via) effect.via = position[*effect.via];
      const bool is_listed = !blast_.apply_order.empty() && blast_.apply_order.back() == effect.workspace;
      const bool is_planned = effect.kind != EffectKind::dangling && effect.kind != EffectKind::gone;
      if (!is_listed && is_planned) blast_.apply_order.push_back(effect.workspace);
    }
    effects = std::move(sorted);
  }

  void list_unaffected() {
    std::unordered_set<std::int64_t> own;
    for (const StoredObject& object : start_.objects) own.insert(object.node);
    std::unordered_set<std::int64_t> affected;
    std::map<std::int64_t, std::string> names;
    for (const Effect& effect : blast_.effects) {
      affected.insert(effect.id);
      names.try_emplace(store::workspace_of(effect.id), effect.workspace);
    }
    for (const OrderedAfter& instance : start_.dependents) {
      if (instance.id != 0 && !affected.contains(instance.id) && !own.contains(instance.node))
        blast_.unaffected.emplace_back(names[store::workspace_of(instance.id)], instance.address);
    }
    std::sort(blast_.unaffected.begin(), blast_.unaffected.end());
  }

  void list_holders() {
    std::set<std::tuple<std::int64_t, std::optional<std::string>, std::string, std::string>> listed;
    for (const HolderId& holder : start_.holders) {
      if (!listed.emplace(holder.id, holder.deposed, holder.attribute, holder.value).second) continue;
      blast_.holders.push_back(static_cast<const Holder&>(holder));
      blast_.workspaces.push_back(holder.workspace);
    }
  }

  void list_contents() {
    Contents contents = contents_of(session_, blast_.effects);
    blast_.contents = std::move(contents.objects);
    append(blast_.gaps, contents.gaps);
    std::set<std::pair<std::string, std::string>> inside;
    for (const Content& content : blast_.contents) {
      blast_.workspaces.push_back(content.workspace);
      inside.emplace(content.workspace, content.address);
    }
    std::erase_if(blast_.unaffected, [&](const auto& instance) { return inside.contains(instance); });
  }

  template <typename Object>
  void name_owners(std::vector<Object>& objects) {
    if (objects.empty()) return;
    std::vector<Cell> names;
    names.reserve(objects.size());
    for (const Object& object : objects) names.push_back(json_array(std::vector{object.workspace, object.address}));
    const Table owners = session_.look_up(embedded::owners_by_name_sql, {{"objects", json_array(names)}});
    for (const Row row : owners) read_cell(row["owner"], objects[row.index].owner);
  }

  void list_gaps() {
    for (const auto& [key, names] : named_)
      blast_.gaps.push_back({key.first, key.second, {names.begin(), names.end()}});
    append(blast_.gaps, what_may_hide_effects(session_, start_, arrivals_));
  }

  Session& session_;
  const Start& start_;
  std::vector<Arrival> arrivals_;
  Blast blast_;
  std::map<FailureKey, Failure> failures_;
  std::map<std::string, std::size_t> steps_;  // workspaces are applied in this order
  std::set<std::int64_t> judged_readers_;     // look-ups whose terms have been tried
  std::vector<std::int64_t> changed_nodes_;
  std::vector<Cell> reading_;  // [node, position] of each condition that reads what changes
  std::map<std::pair<Gap::Code, std::string>, std::set<std::string>> named_;  // by a gap, in a workspace
};

Start start_of(Session& session, const BlastRequest& request) {
  if (request.kind == BlastRequest::Kind::plan) return proposing(session, request);
  if (request.kind == BlastRequest::Kind::edit) return editing(session, request);
  if (request.kind == BlastRequest::Kind::change) return changing(session, request);
  if (request.kind == BlastRequest::Kind::lost) return losing(session, request);
  return request.kind == BlastRequest::Kind::destroy ? destroying(session, request) : replacing(session, request);
}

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

}  // namespace

Blast blast_radius(Session& session, const BlastRequest& request) {
  Start start = start_of(session, without_gone_subjects(session, request));
  for (const Subject& subject : request.subjects) {
    if (subject.gone) add_gone_subject(session, *subject.gone, start);
  }
  return Assembly(session, start).run();
}

}  // namespace tfreach::query
