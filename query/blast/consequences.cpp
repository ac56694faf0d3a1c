#include "query/blast/consequences.hpp"

#include "query/blast/between_plans.hpp"
#include "query/blast/rechecked.sql.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {

Consequences::Consequences(const Start& start, const BrokenSearches& searches)
    : start_(start), judged_readers_(searches.judged) {
  for (const Failure& failure : searches.failures) {
    // A plan reads its look-ups before it changes anything, so only the plan after it fails.
    if (start.is_edit && failure.workspace == failure.via_workspace) {
      add_to_gap(Gap::Code::own_search, failure.workspace, failure.workspace + ':' + failure.address);
    } else {
      fail(failure);
    }
  }
}

void Consequences::add_effect(const Effect& effect, const StoredObject& object) {
  if (effect.kind == EffectKind::dangling || effect.kind == EffectKind::change) return;
  if (start_.is_edit && effect.is_subject && !effect.changes.empty()) add_missing_facts(effect, object);
  // What a real or a predicted plan does itself has been checked already.
  if (effect.is_subject && start_.has_plan(effect.id)) return;
  if (effect.loses_object() && object.prevent_destroy)
    fail({effect.workspace, effect.address, FailureReason::prevent_destroy, effect.certainty()});
  const bool stays = effect.kind != EffectKind::destroy;
  if (stays) changed_nodes_.push_back(object.node);
  if (object.kind != NodeKind::resource) return;
  if (!object.in_state) add_to_gap(Gap::Code::not_created, effect.workspace, effect.address);
  if (stays) add_missing_facts(effect, object);
}

void Consequences::add_arrival(const Arrival& arrival) {
  const auto add_gap = [&](Gap::Code code) {
    add_to_gap(code, arrival.workspace, arrival.workspace + ':' + arrival.address);
  };
  const auto add_failure = [&](FailureReason reason) {
    fail({arrival.workspace, arrival.address, reason, arrival.certainty()});
  };
  const bool is_lookup = arrival.link == LinkKind::lookup;
  // Evaluating an edit finds an output that is gone. It does not find that an unchanged look-up has lost its object.
  if (start_.is_evaluated(arrival) && (!is_lookup || start_.has_other_search(arrival.id))) return;
  const bool reads_elsewhere = is_lookup || takes_output(arrival.link);
  if (reads_elsewhere && is_of_one_plan(start_) && start_.has_plan(arrival.id) && !start_.has_plan(arrival.via))
    add_gap(Gap::Code::comes_back);

  if (arrival.after_apply == AfterApply::gone) {
    const bool misses_object = arrival.needs_looked_up_object() && !judged_readers_.contains(arrival.id);
    const auto reason = is_lookup ? FailureReason::missing_object : FailureReason::missing_output;
    if (misses_object || takes_output(arrival.link))
      fail({arrival.workspace, arrival.address, reason, certainty_given(Doubt::fallback), arrival.argument});
  } else if (arrival.flow == FlowKind::count || arrival.flow == FlowKind::for_each) {
    if (!arrival.unknown) {
      add_gap(Gap::Code::changed_count);
    } else if (arrival.rests_on(Evidence::mentioned)) {
      add_gap(Gap::Code::unevaluated_count);
    } else {
      add_failure(arrival.flow == FlowKind::count ? FailureReason::unknown_count : FailureReason::unknown_for_each);
    }
  } else if (arrival.flow == FlowKind::import && arrival.unknown) {
    add_failure(FailureReason::unknown_import);
  } else if (arrival.flow == FlowKind::provider) {
    add_gap(Gap::Code::changed_provider);
  } else if (arrival.flow == FlowKind::condition) {
    const auto position = std::get<std::int64_t>(parse_attribute_path(arrival.argument).back());
    reading_conditions_.push_back(json_array(std::vector{arrival.id, position}));
  }
}

void Consequences::add_failures(const std::vector<Failure>& failures) {
  for (const Failure& failure : failures) fail(failure);
}

void Consequences::add_to_gap(Gap::Code code, const std::string& workspace, const std::string& name) {
  gap_names_[{code, workspace}].insert(name);
}

std::vector<Failure> Consequences::failures() const {
  std::vector<Failure> all;
  all.reserve(failures_.size());
  for (const auto& [key, failure] : failures_) all.push_back(failure);
  return all;
}

std::vector<RecheckedCondition> Consequences::conditions(Session& session) const {
  auto all = rows_as<RecheckedCondition>(session.ask(
      embedded::rechecked_sql, {{"nodes", json_array(changed_nodes_)}, {"reading", json_array(reading_conditions_)}}));
  all.insert(all.end(), start_.conditions.begin(), start_.conditions.end());
  return all;
}

Gaps Consequences::gaps() const {
  Gaps all;
  all.reserve(gap_names_.size());
  for (const auto& [key, names] : gap_names_) all.push_back({key.first, key.second, {names.begin(), names.end()}});
  return all;
}

void Consequences::fail(const Failure& failure) {
  const std::string detail = failure.place.file.empty() ? "" : failure.place.file + '\n' + failure.argument;
  const FailureKey key{failure.workspace, failure.address, failure.reason, failure.place.line, detail};
  Failure& known = failures_.try_emplace(key, failure).first->second;
  if (failure.certainty > known.certainty) known = failure;
}

void Consequences::add_missing_facts(const Effect& effect, const StoredObject& object) {
  if (!object.is_catalogued) add_to_gap(Gap::Code::no_catalogue, effect.workspace, effect.type);
  if (!object.catalogue_fits) add_to_gap(Gap::Code::other_version, effect.workspace, object.requirement);
}

}  // namespace tfreach::query
