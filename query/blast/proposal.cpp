// The changes of a plan that is not in the store, as the start of a blast.
#include <algorithm>
#include <map>
#include <set>

#include "query/blast/awaiting_readers.sql.hpp"
#include "query/blast/output_flows.sql.hpp"
#include "query/blast/plan_owners.sql.hpp"
#include "query/blast/start.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"
#include "schema/snapshot.hpp"

namespace tfreach::query {
namespace {

std::string stored_address(const Instance& instance) {
  return to_string(instance.previous_address.value_or(instance.address));
}

// The one that has most of the plan's objects, at their addresses.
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

std::optional<EffectKind> effect_of_action(const Action& action) {
  if (action == Action::replace) return EffectKind::replace;
  if (action == Action::update) return EffectKind::update;
  return action == Action::destroy ? std::optional(EffectKind::destroy) : std::nullopt;
}

class PlanReader {
 public:
  PlanReader(Session& session, const Snapshot& plan, Start& start) : session_(session), plan_(plan), start_(start) {
    const Table addresses =
        session.look_up("SELECT id, text FROM address WHERE id BETWEEN :id << 32 AND (:id << 32) + 0xffffffff",
                        {{"id", start.proposed}});
    for (const Row row : addresses) ids_[row["text"].text()] = row["id"].integer();
    // The store lists an object where its pending move takes it, and a plan names it by where the state has it.
    const Table moving = session.look_up(
        "SELECT id, previous_address FROM _instance"
        " WHERE id BETWEEN :id << 32 AND (:id << 32) + 0xffffffff AND previous_address NOT NULL",
        {{"id", start.proposed}});
    for (const Row row : moving) ids_[row["previous_address"].text()] = row["id"].integer();
  }

  void add_instance(const Instance& instance) {
    const std::optional<EffectKind> effect = effect_of_action(instance.action());
    const bool is_destroyed = effect == EffectKind::destroy;
    if (!instance.deposed.empty() && is_destroyed) {
      deposed_.push_back(to_string(instance.address));
      add_unstored(instance, EffectKind::destroy);
    }
    if (!instance.deposed.empty() || instance.address.kind != NodeKind::resource) return;
    if (instance.action() == Action::create) {
      add_change(instance, 0);
      add_unstored(instance, EffectKind::create);
    }
    if (!effect) return;
    auto id = ids_.find(stored_address(instance));
    if (id == ids_.end()) id = ids_.find(to_string(instance.address));
    add_change(instance, id == ids_.end() ? 0 : id->second);
    if (id == ids_.end()) {
      add_gap(Gap::Code::not_in_store, {to_string(instance.address)});
      add_unstored(instance, *effect);
      return;
    }
    effects_[id->second] = *effect;
    start_.arrivals.push_back(
        {.id = id->second, .effect = *effect, .after_apply = is_destroyed ? AfterApply::gone : AfterApply::may_differ});
    for (const Change& change : instance.changes) {
      start_.arrivals.push_back({.id = id->second,
                                 .argument = change.path,
                                 .effect = *effect,
                                 .flow = FlowKind::value,
                                 .unknown = change.unknown,
                                 .after_apply = change.unknown ? AfterApply::may_differ : AfterApply::differs});
    }
  }

  // The plan says which parts change. The stored flows say by what, and whether an unknown one will be new.
  void add_output(const OutputChange& change) {
    const Address& output = plan_.nodes[change.output].address;
    const bool is_whole = change.path == with_name("outputs", output.name);
    const Action action(change.action);
    const auto id = ids_.find(to_string(output));
    if (id == ids_.end() || (is_whole && action == Action::create)) {
      if (action != Action::destroy) new_outputs_.emplace_back(with_name("outputs", output.name));
      return;
    }
    if (!is_whole && action == Action::destroy) removed_.push_back(change.path);
    if (!is_whole && (action == Action::create || action == Action::destroy)) add_resizing(id->second, change.path);
    AfterApply after_apply = AfterApply::may_differ;
    if (!change.unknown && (action == Action::update || action == Action::create)) after_apply = AfterApply::differs;
    if (is_whole && action == Action::destroy) after_apply = AfterApply::gone;
    bool explained = false;
    for (const Arrival& source : sources_of(id->second, change.path)) {
      Arrival& arrival = start_.arrivals.emplace_back(source);
      if (!is_within(source.argument, change.path)) arrival.argument = change.path;
      if (after_apply != AfterApply::may_differ) arrival.after_apply = after_apply;
      explained = explained || arrival.argument == change.path;
    }
    if (!explained) start_.arrivals.push_back({.id = id->second, .argument = change.path, .after_apply = after_apply});
  }

  void add_term(const SearchTerm& term) {
    if (!term.reader.is_instance()) return;
    start_.terms.push_back({0, start_.workspaces.front(), to_string(plan_.instances[term.reader.instance()].address),
                            term.object, term.argument, term.attribute, term.value, term.basis});
  }

  void state_gaps() {
    add_gap(Gap::Code::removed_elements, removed_);
    add_gap(Gap::Code::deposed_objects, deposed_);
    const Parameters wanted{{"workspace", start_.proposed}, {"outputs", json_array(new_outputs_)}};
    add_gap(Gap::Code::awaited_output, session_.look_up(embedded::awaiting_readers_sql, wanted).texts("reader"));
  }

 private:
  void add_change(const Instance& instance, std::int64_t id) {
    ObjectChange change{id, start_.workspaces.front(), to_string(instance.address), instance.address.type,
                        instance.action()};
    change.paths = instance.changes;
    (change.action == Action::create ? change.after : change.before) = instance.attributes;
    if (change.action == Action::update || change.action == Action::replace) change.after = instance.planned;
    start_.changes.push_back(std::move(change));
  }

  void add_unstored(const Instance& instance, EffectKind kind) {
    Effect effect{.workspace = start_.workspaces.front(),
                  .address = to_string(instance.address),
                  .kind = kind,
                  .is_subject = true,
                  .type = instance.address.type,
                  .cloud_id = instance.cloud_id,
                  .is_deposed = !instance.deposed.empty()};
    effect.stateful = effect.loses_object() && follows(Convention::stateful, effect.type);
    start_.unstored.push_back(std::move(effect));
  }

  void add_gap(Gap::Code code, const std::vector<std::string>& names) {
    if (!names.empty()) start_.gaps.push_back({code, start_.workspaces.front(), names});
  }

  // An element that comes or goes changes the length and the keys of its collection.
  void add_resizing(std::int64_t output, std::string_view element) {
    const std::string shape = std::string(parent_of(element)).append(kShapeStep);
    if (resized_.insert(shape).second)
      start_.arrivals.push_back({.id = output, .argument = shape, .after_apply = AfterApply::differs});
  }

  // Those that overlap the path, of the flows into an output from what the plan changes.
  std::vector<Arrival> sources_of(std::int64_t output, const std::string& path) {
    const auto [known, is_new] = sources_.try_emplace(output);
    auto& by_path = known->second;
    const Table flows = is_new ? session_.look_up(embedded::output_flows_sql, {{"id", output}}) : Table();
    for (const Row flow : flows) {
      const auto effect = effects_.find(flow["producer"].integer());
      if (effect == effects_.end()) continue;
      const bool is_fresh = effect->second == EffectKind::replace && flow["fresh"].integer() != 0;
      by_path.emplace(flow["argument"].text(),
                      Arrival{.id = output,
                              .argument = flow["argument"].text(),
                              .after_apply = is_fresh ? AfterApply::differs : AfterApply::may_differ,
                              .via = effect->first,
                              .attribute = flow["attribute"].text()});
    }
    std::vector<Arrival> found;
    for (const std::string_view enclosing : enclosing_paths(parent_of(path))) {
      const auto [first, last] = by_path.equal_range(std::string(enclosing));
      for (auto outer = first; outer != last; ++outer) found.push_back(outer->second);
    }
    for (auto inner = by_path.lower_bound(path); inner != by_path.end() && inner->first.starts_with(path); ++inner) {
      if (is_within(inner->first, path)) found.push_back(inner->second);
    }
    return found;
  }

  Session& session_;
  const Snapshot& plan_;
  Start& start_;
  std::map<std::string, std::int64_t> ids_;
  std::map<std::int64_t, EffectKind> effects_;
  std::map<std::int64_t, std::multimap<std::string, Arrival>> sources_;
  std::set<std::string> resized_;
  std::vector<std::string> removed_, deposed_;
  std::vector<Cell> new_outputs_;
};

}  // namespace

Start proposing(Session& session, const BlastRequest& request) {
  const Snapshot& plan = *request.plan;
  if (!has_input(plan, Origin::plan)) throw BlastRefusal(BlastRefusal::not_a_plan);
  Start start{.workspaces = {request.workspace ? *request.workspace : workspace_of_plan(session, plan)}};
  start.proposed = resolve_workspace(session, start.workspaces.front());
  if (plan.errored || !plan.complete)
    start.gaps.push_back({plan.errored ? Gap::Code::plan_failed : Gap::Code::plan_partial, start.workspaces.front()});
  if (std::ranges::count(plan.warnings, "no-actions", &Warning::code) > 0)
    start.gaps.push_back({Gap::Code::plan_without_actions, start.workspaces.front()});
  PlanReader reader(session, plan, start);
  for (const Instance& instance : plan.instances) reader.add_instance(instance);
  for (const OutputChange& change : plan.output_changes) reader.add_output(change);
  for (const SearchTerm& term : plan.search_terms) reader.add_term(term);
  reader.state_gaps();
  return start;
}

}  // namespace tfreach::query
