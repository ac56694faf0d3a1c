#include "query/blast/blast.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "query/blast/effects.hpp"
#include "query/blast/objects.sql.hpp"
#include "query/blast/ordered_after.sql.hpp"
#include "query/blast/rechecked.sql.hpp"
#include "query/blast/without_source.sql.hpp"
#include "query/json.hpp"
#include "schema/attribute_path.hpp"
#include "schema/digraph.hpp"
#include "schema/listing.hpp"
#include "schema/provider_facts.hpp"
#include "store/ids.hpp"

namespace tfreach::query {
namespace {

// Turns the hits of a spread into the answer.
class Assembly {
 public:
  Assembly(Session& session, const Seeds& seeds)
      : session_(session), seeds_(seeds), hits_(spread(session, seeds.hits, seeds.settled)) {
    blast_.effects = strongest_effects(hits_);
    blast_.limits = seeds.limits;
    blast_.subject_workspaces = seeds.workspaces;
  }

  Blast run() && {
    describe_objects();
    for (const Hit& hit : hits_) read_side_hit(hit);
    for (auto& [key, failure] : failures_) blast_.failures.push_back(std::move(failure));
    blast_.conditions = session_.ask(embedded::rechecked_sql,
                                     {{"nodes", json_array(changed_nodes_)}, {"reading", json_array(reading_)}});
    order_workspaces();
    sort_effects();
    list_unaffected();
    state_limits();
    return std::move(blast_);
  }

 private:
  void fail(const std::string& workspace, const std::string& address, const char* reason, bool certain,
            const std::string& argument = "") {
    const Failure failure{workspace, address, reason, certain, argument};
    failures_.try_emplace({workspace, address, reason}, failure).first->second.certain |= certain;
  }

  void describe_objects() {
    std::vector<std::int64_t> ids;
    ids.reserve(blast_.effects.size());
    for (const Effect& effect : blast_.effects) ids.push_back(effect.id);
    const Table objects = session_.look_up(embedded::objects_sql, {{"instances", json_array(ids)}});
    std::unordered_map<std::int64_t, std::size_t> rows;
    for (const Row object : objects) rows[object["id"].integer()] = object.index;
    for (Effect& effect : blast_.effects) {
      if (const auto row = rows.find(effect.id); row != rows.end()) describe(effect, objects[row->second]);
    }
  }

  void describe(Effect& effect, const Row& object) {
    effect.type = object["type"].text();
    effect.cloud_id = object["cloud_id"].text();
    effect.creates_first = object["create_before_destroy"].integer() != 0;
    // A proposed plan has taken the place of the stored one, and Terraform has checked it.
    const bool is_proposed = seeds_.settled == store::workspace_of(effect.id);
    if (!is_proposed && object["action"].text() != "no-op") effect.pending = object["action"].text();
    if (effect.effect == "dangling" || effect.effect == "change") return;
    effect.is_replaced_anyway = effect.effect == "update" && effect.pending == "replace";
    if (effect.is_replaced_anyway) effect.effect = "replace";
    const bool is_lost = effect.effect == "replace" || effect.effect == "delete";
    effect.stateful = is_lost && is_stateful(effect.type);
    if (is_proposed) return;
    if (is_lost && object["prevent_destroy"].integer() != 0)
      fail(effect.workspace, effect.address, "prevent_destroy", effect.certain);
    if (effect.effect != "delete") changed_nodes_.push_back(object["node"].integer());
    if (object["kind"].text() != "resource") return;
    if (object["in_state"].integer() == 0) unborn_.insert(effect.address);
    if (object["catalogue"].is_null() && effect.effect != "delete") uncatalogued_.insert(effect.type);
  }

  // What a hit means besides an action.
  void read_side_hit(const Hit& hit) {
    const std::string name = hit.workspace + ':' + hit.address;
    if (hit.via != 0 && (hit.kind == "remote_state" || hit.kind == "lookup") &&
        seeds_.settled == store::workspace_of(hit.id) && seeds_.settled != store::workspace_of(hit.via))
      returning_.insert(name);
    if (hit.fate == Fate::gone) {
      // `try`, or a look-up that finds another object, may still save the plan.
      if (hit.kind == "remote_state") fail(hit.workspace, hit.address, "missing_output", false, hit.argument);
      if (hit.kind == "lookup") fail(hit.workspace, hit.address, "missing_object", false);
    } else if (hit.effect == "count" || hit.effect == "for_each") {
      if (hit.unknown && hit.evidence == "mentioned") {
        unsettled_.insert(name);
      } else if (hit.unknown) {
        fail(hit.workspace, hit.address, hit.effect == "count" ? "unknown_count" : "unknown_for_each", hit.sure);
      } else {
        resized_.insert(name);
      }
    } else if (hit.effect == "provider") {
      providers_.insert(name);
    } else if (hit.effect == "condition") {
      const auto position = std::get<std::int64_t>(parse_attribute_path(hit.argument).back());
      reading_.push_back(json_array(std::vector{hit.id, position}));
    }
  }

  void order_workspaces() {
    std::map<std::string, std::int64_t> ids;
    for (const Hit& hit : hits_) ids.try_emplace(hit.workspace, store::workspace_of(hit.id));
    std::map<std::int64_t, Vertex> vertices;
    for (const auto& [name, id] : ids) {
      vertices[id] = static_cast<Vertex>(blast_.workspaces.size());
      blast_.workspaces.push_back(name);
    }
    Digraph reads(ids.size());
    for (const Hit& hit : hits_) {
      const std::int64_t consumer = store::workspace_of(hit.id);
      const std::int64_t producer = store::workspace_of(hit.via);
      if (hit.via != 0 && producer != consumer) reads[vertices[consumer]].push_back(vertices[producer]);
    }
    const Components components = strong_components(reads);
    const Digraph condensed = condense(reads, components);
    std::vector<std::size_t> step(components.count);
    for (Vertex component = 0; component < components.count; ++component) {
      for (const Vertex earlier : condensed[component]) step[component] = std::max(step[component], step[earlier] + 1);
    }
    const std::vector<int> cycles = number_cycles(reads);
    std::set<std::string> looping;
    for (Vertex vertex = 0; vertex < reads.size(); ++vertex) {
      const std::string& name = blast_.workspaces[vertex];
      const bool has_subject =
          std::find(seeds_.workspaces.begin(), seeds_.workspaces.end(), name) != seeds_.workspaces.end();
      // Of workspaces that do not wait for each other, those with a subject come first.
      steps_[name] = 2 * step[components.of[vertex]] + (has_subject ? 0 : 1);
      if (cycles[vertex] != 0) looping.insert(name);
    }
    add_limit(looping, "The change comes back round between {}, so one of them must be applied twice.");
    blast_.workspaces.insert(blast_.workspaces.end(), seeds_.workspaces.begin(), seeds_.workspaces.end());
  }

  void sort_effects() {
    std::vector<Effect>& effects = blast_.effects;
    std::vector<std::size_t> steps(effects.size());
    std::vector<std::size_t> order(effects.size());
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t at = 0; at < effects.size(); ++at) steps[at] = steps_[effects[at].workspace];
    const auto key = [&](std::size_t at) {
      return std::tie(steps[at], effects[at].workspace, effects[at].depth, effects[at].address);
    };
    std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return key(a) < key(b); });
    std::vector<std::size_t> position(effects.size());
    for (std::size_t at = 0; at < order.size(); ++at) position[order[at]] = at;
    std::vector<Effect> sorted;
    sorted.reserve(effects.size());
    for (const std::size_t at : order) {
      Effect& effect = sorted.emplace_back(std::move(effects[at]));
      if (effect.via) effect.via = position[*effect.via];
      const bool is_listed = !blast_.apply_order.empty() && blast_.apply_order.back() == effect.workspace;
      if (!is_listed && effect.effect != "dangling") blast_.apply_order.push_back(effect.workspace);
    }
    effects = std::move(sorted);
  }

  void list_unaffected() {
    const std::unordered_set<std::int64_t> own(seeds_.nodes.begin(), seeds_.nodes.end());
    std::unordered_set<std::int64_t> affected;
    std::map<std::int64_t, std::string> names;
    for (const Effect& effect : blast_.effects) {
      affected.insert(effect.id);
      names.try_emplace(store::workspace_of(effect.id), effect.workspace);
    }
    for (const Row instance : session_.ask(embedded::ordered_after_sql, {{"nodes", json_array(seeds_.nodes)}})) {
      const std::int64_t id = instance["id"].integer();
      if (!affected.contains(id) && !own.contains(instance["node"].integer()))
        blast_.unaffected.emplace_back(names[store::workspace_of(id)], instance["address"].text());
    }
    std::sort(blast_.unaffected.begin(), blast_.unaffected.end());
  }

  void add_limit(const std::set<std::string>& names, const char* sentence) {
    if (!names.empty())
      blast_.limits.push_back(fmt::format(fmt::runtime(sentence), some_of({names.begin(), names.end()})));
  }

  void state_limits() {
    const Parameters parameters{{"names", json_array(blast_.workspaces)}, {"settled", seeds_.settled}};
    const std::vector<std::string> names = session_.look_up(embedded::without_source_sql, parameters).texts("name");
    add_limit({names.begin(), names.end()},
              "Without the source of {}, a replace_triggered_by or a much transformed value can be missed, and "
              "ignore_changes, create_before_destroy and what would fail the plan are not known.");
    add_limit(uncatalogued_, "No catalogue has {}, so any change to one is taken as a possible replacement.");
    add_limit(unborn_, "Not created yet, so the answer is for the time after the pending plan: {}.");
    add_limit(returning_, "The change comes back to {}. What that does in a second plan is not listed.");
    add_limit(unsettled_,
              "The plan fails if the count or for_each of {} turns unknown, which could not be worked out.");
    add_limit(resized_, "The count or for_each of {} reads what changes, so instances may be added or destroyed.");
    add_limit(providers_,
              "The configuration of {} changes, and what it manages may then fail to plan or be planned anew.");
  }

  Session& session_;
  const Seeds& seeds_;
  const std::vector<Hit> hits_;
  Blast blast_;
  std::map<std::tuple<std::string, std::string, std::string>, Failure> failures_;
  std::map<std::string, std::size_t> steps_;  // workspaces are applied in this order
  std::vector<std::int64_t> changed_nodes_;
  std::vector<Cell> reading_;  // [node, position] of each condition that reads what changes

  // What the limits name.
  std::set<std::string> uncatalogued_;  // resource types
  std::set<std::string> unborn_;        // instances that are not in the state
  std::set<std::string> returning_;     // readers in a proposed plan's own workspace that the change reaches
  std::set<std::string> unsettled_;     // blocks whose count or for_each only mentions what changes
  std::set<std::string> resized_;       // blocks whose count or for_each changes
  std::set<std::string> providers_;     // whose configuration changes
};

}  // namespace

Blast blast_radius(Session& session, const Seeds& seeds) { return Assembly(session, seeds).run(); }

}  // namespace tfreach::query
