#include "query/blast/planned_workspace.hpp"

#include <algorithm>

#include "query/blast/awaiting_readers.sql.hpp"
#include "query/blast/output_flows.sql.hpp"
#include "schema/attribute_path.hpp"

namespace tfreach::query {

std::optional<EffectKind> effect_of_action(const Action& action) {
  if (action == Action::replace) return EffectKind::replace;
  if (action == Action::update) return EffectKind::update;
  if (action == Action::create) return EffectKind::create;
  return action == Action::destroy ? std::optional(EffectKind::destroy) : std::nullopt;
}

PlannedWorkspace::PlannedWorkspace(Session& session, std::string name, Start& start)
    : session_(session), name_(std::move(name)), start_(start) {
  const auto stored = std::ranges::find_if(start.planned, [&](const auto& one) { return one.second == name_; });
  if (stored == start.planned.end()) return;
  id_ = stored->first;
  const Table addresses = session.look_up(
      "SELECT id, text FROM address WHERE id BETWEEN :id << 32 AND (:id << 32) + 0xffffffff", {{"id", id_}});
  for (const Row row : addresses) ids_[row["text"].text()] = row["id"].integer();
  // The store lists an object where its pending move takes it, and a plan names it by where the state has it.
  const Table moving = session.look_up(
      "SELECT id, previous_address FROM _instance"
      " WHERE id BETWEEN :id << 32 AND (:id << 32) + 0xffffffff AND previous_address NOT NULL",
      {{"id", id_}});
  for (const Row row : moving) ids_[row["previous_address"].text()] = row["id"].integer();
}

std::int64_t PlannedWorkspace::id_of(const Address& address, const std::optional<Address>& previous) const {
  auto found = ids_.find(to_string(previous.value_or(address)));
  if (found == ids_.end()) found = ids_.find(to_string(address));
  return found == ids_.end() ? 0 : found->second;
}

void PlannedWorkspace::add_object(std::int64_t id, EffectKind effect, std::optional<Doubt> doubt) {
  is_surely_replaced_[id] = effect == EffectKind::replace && !doubt;
  start_.arrivals.push_back({.id = id,
                             .effect = effect,
                             .doubt = doubt,
                             .after_apply = effect == EffectKind::destroy ? AfterApply::gone : AfterApply::may_differ});
}

void PlannedWorkspace::add_argument(std::int64_t id, EffectKind effect, const Change& change,
                                    std::optional<Doubt> doubt) {
  start_.arrivals.push_back({.id = id,
                             .argument = change.path,
                             .effect = effect,
                             .flow = FlowKind::value,
                             .doubt = doubt,
                             .unknown = change.unknown,
                             .after_apply = change.unknown ? AfterApply::may_differ : AfterApply::differs});
}

// The plan says which parts of an output change. The stored flows say which object changes each, and whether a part
// that is unknown will surely have a new value.
void PlannedWorkspace::add_output(const std::string& name, const std::string& path, const Action& action,
                                  bool may_stay) {
  const bool is_whole = path == with_name("outputs", name);
  const std::int64_t id = id_of({.kind = NodeKind::output, .name = name});
  if (id == 0 || (is_whole && action == Action::create)) {
    if (action != Action::destroy) new_outputs_.emplace_back(with_name("outputs", name));
    return;
  }
  if (!is_whole && action == Action::destroy) removed_[id].push_back(path);
  if (!is_whole && (action == Action::create || action == Action::destroy)) add_resizing(id, path);
  AfterApply after_apply = AfterApply::may_differ;
  if (!may_stay && (action == Action::update || action == Action::create)) after_apply = AfterApply::differs;
  if (is_whole && action == Action::destroy) after_apply = AfterApply::gone;
  bool explained = false;
  for (const Arrival& source : sources_of(id, path)) {
    Arrival& arrival = start_.arrivals.emplace_back(source);
    if (!is_within(source.argument, path)) arrival.argument = path;
    if (after_apply != AfterApply::may_differ) arrival.after_apply = after_apply;
    explained = explained || arrival.argument == path;
  }
  if (!explained) start_.arrivals.push_back({.id = id, .argument = path, .after_apply = after_apply});
}

void PlannedWorkspace::add_gap(Gap::Code code, const std::vector<std::string>& names) {
  if (!names.empty()) start_.gaps.push_back({code, name_, names});
}

// The spread cannot follow an element that goes or an output that is new, so each is a gap. It is none for a reader
// that `preview` has evaluated.
void PlannedWorkspace::add_gaps_of_outputs() {
  const auto is_evaluated = [&](std::int64_t reader) { return start_.is_edit && start_.has_plan(reader); };
  std::vector<std::string> removed;
  for (const auto& [output, paths] : removed_) {
    const Table readers = session_.look_up("SELECT consumer FROM _link WHERE producer = :id", {{"id", output}});
    if (!start_.is_edit || !std::ranges::all_of(readers.integers("consumer"), is_evaluated))
      removed.insert(removed.end(), paths.begin(), paths.end());
  }
  add_gap(Gap::Code::removed_elements, removed);
  if (new_outputs_.empty()) return;
  std::vector<std::string> awaiting;
  const Parameters wanted{{"workspace", id_}, {"outputs", json_array(new_outputs_)}};
  for (const Row row : session_.look_up(embedded::awaiting_readers_sql, wanted)) {
    if (!is_evaluated(row["id"].integer())) awaiting.push_back(row["reader"].text());
  }
  add_gap(Gap::Code::awaited_output, awaiting);
}

// An element that comes or goes changes the length and the keys of its collection.
void PlannedWorkspace::add_resizing(std::int64_t output, std::string_view element) {
  const std::string shape = std::string(parent_of(element)).append(kShapeStep);
  if (resized_.insert(shape).second)
    start_.arrivals.push_back({.id = output, .argument = shape, .after_apply = AfterApply::differs});
}

// An arrival for each flow from an object that the plan changes into this part of the output.
std::vector<Arrival> PlannedWorkspace::sources_of(std::int64_t output, const std::string& path) {
  const auto [known, is_new] = sources_.try_emplace(output);
  auto& by_path = known->second;
  const Table flows = is_new ? session_.look_up(embedded::output_flows_sql, {{"id", output}}) : Table();
  for (const Row flow : flows) {
    const auto changed = is_surely_replaced_.find(flow["producer"].integer());
    if (changed == is_surely_replaced_.end()) continue;
    const bool is_fresh = changed->second && flow["fresh"].integer() != 0;
    by_path.emplace(flow["argument"].text(),
                    Arrival{.id = output,
                            .argument = flow["argument"].text(),
                            .after_apply = is_fresh ? AfterApply::differs : AfterApply::may_differ,
                            .via = changed->first,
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

}  // namespace tfreach::query
