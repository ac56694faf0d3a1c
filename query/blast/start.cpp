#include "query/blast/start.hpp"

#include <algorithm>
#include <map>

#include "query/blast/fact.sql.hpp"
#include "query/blast/objects.sql.hpp"
#include "query/blast/ordered_after.sql.hpp"
#include "query/nearest.hpp"
#include "schema/attribute_path.hpp"
#include "schema/catalogue.hpp"
#include "store/ids.hpp"

namespace tfreach::query {
namespace {

[[noreturn]] void refuse_empty(Session& session, const Subject& subject) {
  const Table inputs = session.look_up(
      "SELECT 1 FROM _export AS export, json_each(inputs) WHERE export.id = :id << 32 AND value IN ('plan', 'state')",
      {{"id", subject.workspace_id}});
  const std::optional<Address> address = parse_address(subject.address);
  const bool has_objects = subject.kind != Subject::Kind::node || !address || is_resource_kind(address->kind);
  const auto why_none = inputs.empty() ? BlastRefusal::no_plan_or_state : BlastRefusal::no_instances;
  throw BlastRefusal(has_objects ? why_none : BlastRefusal::not_an_object,
                     {subject.address.empty() ? subject.workspace : to_string(subject)});
}

// A root output as the subject gets a new, known value. Nothing for any other subject.
std::optional<Arrival> new_output_value(const Subject& subject) {
  const std::optional<Address> address = parse_address(subject.address);
  if (!address || address->kind != NodeKind::output || !address->module.empty()) return std::nullopt;
  return Arrival{.id = subject.nodes.front(),
                 .argument = with_name("outputs", address->name),
                 .unknown = false,
                 .after_apply = AfterApply::differs};
}

struct ArgumentFact {
  bool is_catalogued = false;
  std::optional<std::string> path;
  std::optional<SchemaRole> role;
  std::optional<Response> on_change;
  Cell side_effects;
  TFREACH_COLUMNS(is_catalogued, path, role, on_change, side_effects)
};

[[noreturn]] void refuse_argument(Session& session, const StoredObject& object, const std::string& argument) {
  const auto* sql =
      "SELECT path FROM fact_choice JOIN fact USING (fact_set) "
      "WHERE type = :type AND requirement = :requirement AND role <> 'computed'";
  const std::vector<std::string> known =
      session.look_up(sql, {{"type", object.type}, {"requirement", object.requirement}}).texts("path");
  std::vector<std::string> names{argument, object.type};
  for (const std::size_t near : nearest(argument, known)) names.push_back(known[near]);
  throw BlastRefusal(BlastRefusal::unknown_argument, names);
}

ArgumentFact fact_of(Session& session, const StoredObject& object, const std::string& argument) {
  const std::string path = schema_path(argument);
  const Parameters parameters{{"workspace", store::workspace_of(object.id)},
                              {"type", object.type},
                              {"requirement", object.requirement},
                              {"paths", cell_from(enclosing_paths(path))}};
  const auto facts = rows_as<ArgumentFact>(session.look_up(embedded::fact_sql, parameters));
  return facts.empty() ? ArgumentFact() : facts.front();
}

void check_argument(Session& session, const StoredObject& object, const std::string& argument) {
  const ArgumentFact fact = fact_of(session, object, argument);
  if (fact.role == SchemaRole::computed) throw BlastRefusal(BlastRefusal::computed_argument, {argument, object.type});
  if (fact.is_catalogued && object.catalogue_fits && !fact.path) refuse_argument(session, object, argument);
}

}  // namespace

bool Start::has_plan(std::int64_t id) const { return planned.contains(store::workspace_of(id)); }

bool Start::is_evaluated(const Arrival& arrival) const {
  return is_edit && arrival.link && arrival.link != LinkKind::pasted && has_plan(arrival.id) && has_plan(arrival.via) &&
         !unproven.contains(store::workspace_of(arrival.id));
}

Arrival new_value_of(Session& session, const StoredObject& object, const std::string& argument) {
  const ArgumentFact fact = fact_of(session, object, argument);
  const Response response = fact.on_change.value_or(Response::may_replace);
  const bool replaces = response == Response::replace || response == Response::may_replace;
  const bool always = response == Response::replace || response == Response::update;
  return {.argument = argument,
          .effect = replaces ? EffectKind::replace : EffectKind::update,
          .flow = FlowKind::value,
          .doubt = always ? std::nullopt : std::optional(Doubt::provider_fact),
          .unknown = false,
          .after_apply = AfterApply::differs,
          .side_effects = fact.side_effects};
}

std::vector<StoredObject> objects_of(Session& session, const std::vector<std::int64_t>& instances) {
  return rows_as<StoredObject>(session.look_up(embedded::objects_sql, {{"instances", json_array(instances)}}));
}

Start replacing(Session& session, const BlastRequest& request) {
  Start start;
  std::vector<std::int64_t> nodes;
  for (const Subject& subject : request.subjects) {
    if (!subject.deposed.empty()) throw BlastRefusal(BlastRefusal::deposed_object, {to_string(subject)});
    const std::size_t before = start.arrivals.size();
    start.workspaces.push_back(subject.workspace);
    if (auto output = new_output_value(subject)) start.arrivals.push_back(std::move(*output));
    const bool is_named = subject.kind == Subject::Kind::node || subject.kind == Subject::Kind::instance;
    for (StoredObject& object : objects_of(session, subject.instances)) {
      const bool is_managed = object.kind == NodeKind::resource;
      if (!is_managed && !is_named) continue;
      start.arrivals.push_back({.id = object.id, .effect = is_managed ? EffectKind::replace : EffectKind::reread});
      nodes.push_back(object.node);
      start.objects.push_back(std::move(object));
    }
    if (start.arrivals.size() == before) refuse_empty(session, subject);
  }
  start.dependents = rows_as<OrderedAfter>(session.ask(embedded::ordered_after_sql, {{"nodes", json_array(nodes)}}));
  return start;
}

Start changing(Session& session, const BlastRequest& request) {
  Start start = replacing(session, request);
  const auto is_replaced = [](const Arrival& arrival) { return arrival.effect == EffectKind::replace; };
  if (!std::all_of(start.arrivals.begin(), start.arrivals.end(), is_replaced))
    throw BlastRefusal(BlastRefusal::not_managed);
  start.arrivals.clear();
  std::map<std::int64_t, std::vector<const StoredObject*>> by_node;
  for (const StoredObject& object : start.objects) by_node[object.node].push_back(&object);
  bool may_update = false;
  for (const std::string& written : request.arguments) {
    const std::string argument = tfreach::to_string(parse_attribute_path(written));
    if (argument.empty()) throw BlastRefusal(BlastRefusal::empty_argument);
    for (const auto& [node, objects] : by_node) {
      check_argument(session, *objects.front(), argument);
      const Arrival arrival = new_value_of(session, *objects.front(), argument);
      may_update = may_update || !is_replaced(arrival) || arrival.doubt;
      for (const StoredObject* object : objects) start.arrivals.emplace_back(arrival).id = object->id;
    }
  }
  if (may_update) start.gaps.push_back({Gap::Code::later_changes});
  return start;
}

}  // namespace tfreach::query
