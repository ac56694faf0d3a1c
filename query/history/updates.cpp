#include "query/history/updates.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>

#include "query/history/filled_in.hpp"
#include "schema/address.hpp"

namespace tfreach::query {
namespace {

// The path up to its first index, since a block's index differs from one export to the next.
std::string stable_part(std::string_view path) {
  AttributePath steps = parse_attribute_path(path);
  steps.erase(
      std::ranges::find_if(steps, [](const PathStep& step) { return std::holds_alternative<std::int64_t>(step); }),
      steps.end());
  return tfreach::to_string(steps);
}

// A set of parts of an object, each without its indexes.
class Regions {
 public:
  void add(std::string_view path) {
    const std::string part = stable_part(path);
    for (const std::string_view outer : enclosing_paths(part)) around_.emplace(outer);
    parts_.insert(part);
  }

  bool overlap(std::string_view path) const {
    const std::string part = stable_part(path);
    return around_.contains(part) ||
           std::ranges::any_of(enclosing_paths(part), [&](std::string_view outer) { return parts_.contains(outer); });
  }

 private:
  std::set<std::string, std::less<>> parts_;
  std::set<std::string, std::less<>> around_;  // the parts, and all that encloses one
};

// Those of `some` that `other` does not have. Values count only if both exports kept the same ones.
std::vector<DriftedPath> drift_not_in(const std::vector<DriftedPath>& some, const std::vector<DriftedPath>& other,
                                      bool by_value) {
  const auto key_of = [&](const DriftedPath& one) {
    return std::tuple(stable_part(one.path), schema_path(one.path),
                      by_value ? one.old_value + ' ' + one.new_value : "");
  };
  std::map<std::tuple<std::string, std::string, std::string>, int> counts;
  for (const DriftedPath& one : other) ++counts[key_of(one)];
  std::vector<DriftedPath> rest;
  for (const DriftedPath& one : some) {
    if (counts[key_of(one)]-- <= 0) rest.push_back(one);
  }
  return rest;
}

// Settings leave out a member that is not kept, and have one that is unset as null.
std::string json_of_side(const ValueTree* value, const Difference& difference) {
  if (value != nullptr) return to_json(*value, EmptyMembers::left_out);
  const bool is_member = !difference.old_path.empty() && !difference.new_path.empty();
  return is_member && !is_in_tags(difference.path) ? "" : "null";
}

AttributeChange change_of(const Difference& difference) {
  return {difference.path, json_of_side(difference.old_value, difference),
          json_of_side(difference.new_value, difference)};
}

AttributeChange change_of(const DriftedPath& drifted) {
  const auto tidy = [](const std::string& json) {
    return json.empty() ? "" : to_json(ValueTree::parse(json), EmptyMembers::left_out);
  };
  return {drifted.path, tidy(drifted.old_value), tidy(drifted.new_value)};
}

// Whether one value took another's place, which cannot come of one export keeping more than the other.
bool is_substitution(const Difference& difference) {
  const ValueTree* was = difference.old_value;
  const ValueTree* now = difference.new_value;
  const auto size = [](const ValueTree& value) {
    return std::ranges::count_if(value.parts, [](const ValueTree& part) { return !part.is_empty(); });
  };
  return was != nullptr && now != nullptr && !was->is_empty() && !now->is_empty() && was->kind == now->kind &&
         was->kind != ValueTree::Kind::object && size(*was) == size(*now);
}

struct ObjectUpdate {
  std::vector<AttributeChange> applied, drifted;
};

// Sorts the differences of an object into those that were applied and those that are drift, as updates.hpp explains.
// `before` or `after` is null where that export has no drift for the object.
ObjectUpdate tell_apart(const std::vector<Difference>& differences, const ObjectDrift* before, const ObjectDrift* after,
                        const Baseline& baseline) {
  const std::vector<DriftedPath> none;
  const std::vector<DriftedPath>& had = before != nullptr ? before->paths : none;
  const std::vector<DriftedPath>& has = after != nullptr ? after->paths : none;
  ObjectUpdate update;
  if (baseline.inputs.plan != baseline.past_inputs.plan || (before != nullptr && had.empty() && !has.empty())) {
    // One export does not show where there was drift, so nothing says what is new. If that export is a state, all the
    // drift would look like a change, and is left out.
    Regions drifting;
    for (const DriftedPath& one : baseline.inputs.plan ? has : had) drifting.add(one.path);
    for (const Difference& one : differences) {
      if (!drifting.overlap(one.path)) {
        update.applied.push_back(change_of(one));
      } else if (baseline.inputs.plan == baseline.past_inputs.plan) {
        update.drifted.push_back(change_of(one));
      }
    }
    return update;
  }

  const bool by_value = baseline.kept == baseline.past_kept;
  const std::vector<DriftedPath> fresh = drift_not_in(has, had, by_value);
  Regions drifting;
  Regions moving;  // where there is drift, and it is not as it was
  for (const DriftedPath& one : has) drifting.add(one.path);
  for (const DriftedPath& one : fresh) moving.add(one.path);
  for (const DriftedPath& one : drift_not_in(had, has, by_value)) {
    if (drifting.overlap(one.path)) moving.add(one.path);
  }
  Regions shown;
  for (const Difference& one : differences) {
    (moving.overlap(one.path) ? update.drifted : update.applied).push_back(change_of(one));
    shown.add(one.path);
  }
  for (const DriftedPath& one : fresh) {
    if (!shown.overlap(one.path)) update.drifted.push_back(change_of(one));
  }
  return update;
}

const ObjectDrift* drift_of(const WorkspaceDrift& drift, std::int64_t instance) {
  const auto found = drift.find(instance);
  return found == drift.end() ? nullptr : &found->second;
}

}  // namespace

std::vector<Event> find_updates(Session& session, const Baseline& baseline, const std::vector<MatchedObject>& objects,
                                const DriftAtBothTimes& drift, const std::map<std::int64_t, Timestamp>& times,
                                Gaps& gaps) {
  std::vector<MatchedObject> lasting;
  std::vector<std::int64_t> old_ids;
  std::vector<std::int64_t> new_ids;
  for (const MatchedObject& object : objects) {
    if (object.before == nullptr || object.after == nullptr || object.is_replaced()) continue;
    lasting.push_back(object);
    old_ids.push_back(object.before->id);
    new_ids.push_back(object.after->id);
  }
  if (lasting.empty()) return {};
  const auto old_objects = objects_at(session, old_ids, baseline.since, baseline.kept_by_both());
  const auto new_objects = objects_at(session, new_ids, baseline.last, baseline.kept_by_both());

  std::vector<Event> events;
  Gap filled{Gap::Code::filled_in, baseline.workspace};
  for (const auto& [before, after] : lasting) {
    const ValueTree& old_object = old_objects.at(before->id);
    std::vector<Difference> differences =
        find_differences(old_object, new_objects.at(after->id), parse_address(after->address).value_or(Address()).type);
    if (baseline.spans_upgrade()) std::erase_if(differences, [](const auto& one) { return !is_substitution(one); });
    if (!baseline.inputs.plan && !baseline.past_inputs.plan &&
        drop_filled_in(session, *after, baseline.since, old_object, differences)) {
      filled.names.push_back(baseline.workspace + ':' + after->address);
    }
    ObjectUpdate update =
        tell_apart(differences, drift_of(drift.before, before->id), drift_of(drift.after, after->id), baseline);
    const auto time = times.find(after->id);
    for (std::vector<AttributeChange>* attributes : {&update.applied, &update.drifted}) {
      if (attributes->empty()) continue;
      events.push_back({.workspace = baseline.workspace,
                        .address = after->address,
                        .change = EventKind::updated,
                        .time = time == times.end() ? after->from : time->second,
                        .cloud_id = after->cloud_id,
                        .attributes = std::move(*attributes),
                        .is_drift = attributes == &update.drifted});
    }
  }
  if (!filled.names.empty()) gaps.push_back(std::move(filled));
  return events;
}

}  // namespace tfreach::query
