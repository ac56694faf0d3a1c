// Objects that are deleted already: one that Terraform still has in its state, and one that the store has seen go.
#include <algorithm>
#include <set>

#include "query/blast/masked_holders.sql.hpp"
#include "query/blast/mending.sql.hpp"
#include "query/blast/start.hpp"
#include "schema/attribute_path.hpp"
#include "schema/conventions.hpp"

namespace tfreach::query {
namespace {

// What the holder's next plan does about an identifier that is gone. Its stored plan decides where it changes that
// argument. Otherwise the flows into the argument do: with none, the id is left dangling.
Arrival mending_of(Session& session, const GoneId& gone, const HolderId& holder, const StoredObject& object) {
  const Table signs = session.look_up(embedded::mending_sql, {{"id", holder.id}});
  const auto has = [&](std::string_view sign) {
    for (const Row row : signs) {
      if (row["sign"].text() == sign && overlaps(schema_path(row["path"].text()), schema_path(holder.attribute)))
        return true;
    }
    return false;
  };
  Arrival arrival = new_value_of(session, object, holder.attribute);
  if (!holder.pasted && (has("forced") || has("planned"))) {
    arrival.effect = has("forced") ? EffectKind::replace : EffectKind::update;
    arrival.doubt.reset();
  } else if (holder.pasted || has("ignored")) {
    arrival.effect = EffectKind::dangling;
    arrival.doubt.reset();
  } else if (!has("evaluated") && !has("inferred")) {
    arrival.effect = EffectKind::dangling;
    arrival.doubt = Doubt::inferred_flow;
  } else if (!has("evaluated") || !gone.replaced_by) {
    arrival.doubt = Doubt::inferred_flow;
  }
  arrival.id = holder.id;
  arrival.via = gone.id;
  arrival.attribute = gone.attribute;
  return arrival;
}

// The provider marks the `value` of an SSM parameter as sensitive, and the mark spreads to all that reads it. So the
// store has an id that was passed that way only in the data source's `insecure_value`, and its flows tell who else has
// it.
void add_masked_holders(Session& session, const GoneId& gone, Start& start) {
  for (const Row row : session.ask(embedded::masked_holders_sql, {{"identifiers", json_array(gone.identifiers)}})) {
    const auto is_payload = [&](std::string_view column) {
      return follows(Convention::payload, row[column].text(), row["type"].text());
    };
    if (!is_payload("held_at") || !is_payload("read_from")) continue;
    HolderId holder;
    holder.id = row["id"].integer();
    holder.attribute = row["argument"].text();
    for (const StoredObject& object : objects_of(session, {holder.id})) {
      const bool is_leaving = object.action == Action::destroy || object.action == Action::forget;
      if (object.kind == NodeKind::resource && object.in_state && !is_leaving)
        start.arrivals.push_back(mending_of(session, gone, holder, object));
    }
  }
}

}  // namespace

Start losing(Session& session, const BlastRequest& request) {
  Start start = replacing(session, request);
  std::vector<std::string> dead;
  for (Arrival& arrival : start.arrivals) {
    if (arrival.effect != EffectKind::replace) throw BlastRefusal(BlastRefusal::loses_no_object);
    arrival.effect = EffectKind::create;
    for (std::string& alias : aliases_of(session, arrival.id)) dead.push_back(std::move(alias));
  }
  std::set<std::int64_t> lost;
  for (const StoredObject& object : start.objects) lost.insert(object.id);
  if (!dead.empty()) start.holders = holders_of(session, dead);
  std::erase_if(start.holders, [&](const HolderId& holder) { return lost.contains(holder.id); });
  return start;
}

void add_gone_subject(Session& session, const GoneId& gone, Start& start) {
  if (std::ranges::any_of(start.gone,
                          [&](const GoneId& one) { return one.id == gone.id && one.valid_to == gone.valid_to; }))
    return;
  start.gone.push_back(gone);
  start.arrivals.push_back({.id = gone.id, .effect = EffectKind::gone, .after_apply = AfterApply::gone});
  for (const HolderId& holder : holders_of(session, gone.identifiers)) {
    start.holders.push_back(holder);
    const std::vector<StoredObject> objects = objects_of(session, {holder.id});
    if (holder.deposed || objects.empty() || holder.id == gone.id) continue;
    if (objects.front().kind != NodeKind::resource) {
      if (!holder.pasted) continue;  // it is read again by the next plan
      start.failures.push_back({.workspace = holder.workspace,
                                .address = holder.address,
                                .reason = FailureReason::missing_object,
                                .via_workspace = gone.workspace,
                                .via = gone.address});
    } else if (holder.action != Action::destroy && holder.action != Action::forget) {
      start.arrivals.push_back(mending_of(session, gone, holder, objects.front()));
    }
  }
  add_masked_holders(session, gone, start);
}

}  // namespace tfreach::query
