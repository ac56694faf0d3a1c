#include "query/why/why.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "query/coverage.hpp"
#include "query/graph/gaps.hpp"
#include "query/why/asked.sql.hpp"
#include "query/why/moved_producers.sql.hpp"
#include "query/why/nearest_change.sql.hpp"
#include "query/why/resizing.hpp"
#include "query/why/upstream.hpp"
#include "schema/attribute_path.hpp"
#include "schema/error.hpp"

namespace tfreach::query {
namespace {

// How many data sources and wide values, none with an action of its own, a value is followed through.
constexpr int kDeepestSearch = 16;

bool changes_at(const PlannedInstance& producer, const std::string& attribute) {
  if (attribute.empty() || std::ranges::all_of(producer.changes, &Change::sensitivity_only)) return true;
  const std::string_view root = root_of(attribute);
  auto change = std::partition_point(producer.changes.begin(), producer.changes.end(),
                                     [&](const Change& other) { return root_of(other.path) < root; });
  for (; change != producer.changes.end() && root_of(change->path) == root; ++change) {
    if (overlaps(change->path, attribute) || attribute.ends_with("[*]")) return true;
  }
  return false;
}

// Whether the plan's own reason for the change fits a flow into this argument. A set's elements have no stable index.
bool fits(const PlannedInstance& change, FlowKind kind, std::string_view path) {
  if (change.reason == ActionReason::replace_by_request || change.reason == ActionReason::replace_because_tainted)
    return false;
  if (change.comes_or_goes()) return kind == FlowKind::key;
  if (change.reason == ActionReason::replace_by_triggers) return kind == FlowKind::trigger;
  if (change.reason == ActionReason::read_because_dependency_pending) return kind == FlowKind::defer;
  if (change.action == Action::read)
    return kind == FlowKind::value || (kind == FlowKind::defer && change.reason == ActionReason::none);
  if (kind != FlowKind::value) return false;
  const bool is_forced = std::ranges::any_of(change.changes, &Change::forces_replacement);
  const std::string argument = schema_path(path);
  return std::ranges::any_of(change.changes, [&](const Change& changed) {
    return (changed.forces_replacement || !is_forced) && root_of(changed.path) == root_of(argument) &&
           overlaps(schema_path(changed.path), argument);
  });
}

// The kind of flow that must be there, where the plan says that some other change is the cause.
std::optional<FlowKind> blamed_flow(const PlannedInstance& change) {
  if (change.reason == ActionReason::replace_by_triggers) return FlowKind::trigger;
  if (change.action == Action::read && change.reason != ActionReason::read_because_check_nested) return FlowKind::defer;
  const auto is_forcing_unknown = [](const Change& path) { return path.forces_replacement && path.unknown; };
  if (change.reason == ActionReason::replace_because_cannot_update &&
      std::ranges::any_of(change.changes, is_forcing_unknown))
    return FlowKind::value;
  return std::nullopt;
}

// The changed paths of the kind that explains most.
std::vector<std::string> telling_paths(const PlannedInstance& change) {
  enum Kind { forces_replacement, known, unknown, only_marked };
  std::map<Kind, std::vector<std::string>> by_kind;
  for (const Change& path : change.changes) {
    const Kind unforced = path.sensitivity_only ? only_marked : path.unknown ? unknown : known;
    by_kind[path.forces_replacement ? forces_replacement : unforced].push_back(path.path);
  }
  return by_kind.empty() ? std::vector<std::string>() : by_kind.begin()->second;
}

class Explainer {
 public:
  explicit Explainer(Session& session) : session_(session), plans_(session), resizings_(session), upstream_(session) {}

  std::vector<ExplainedChange> run(const std::vector<std::int64_t>& instances,
                                   const std::vector<ExplainedChange>& deposed) && {
    plans_.load(instances);
    for (const std::int64_t id : instances) position_of({.id = id});
    changes_.insert(changes_.end(), deposed.begin(), deposed.end());
    ids_.resize(changes_.size());
    // Explaining one may add its cause to the end.
    for (std::size_t at = 0; at < changes_.size(); ++at) {
      if (changes_[at].is_applied() || !changes_[at].deposed.empty()) continue;
      const PlannedInstance& change = plans_.at(ids_[at]);
      if (!by_flow(at, change) && !by_resizing(at, change) && !by_nearest_change(at, change))
        changes_[at].cause = root_cause_of(change);
    }
    return std::move(changes_);
  }

 private:
  std::size_t position_of(const CandidateCause& candidate) {
    const auto [known, is_new] = positions_.try_emplace({candidate.id, candidate.applied.has_value()}, changes_.size());
    if (!is_new) return known->second;
    ids_.push_back(candidate.id);
    if (candidate.applied) {
      changes_.push_back(*candidate.applied);
    } else {
      const PlannedInstance& planned = plans_.at(candidate.id);
      changes_.push_back({planned.workspace, planned.address, planned.action, planned.creates_first});
    }
    return known->second;
  }

  template <typename Kind>
  void blame(std::size_t at, const CandidateCause& candidate, Kind cause, const std::string& argument) {
    cause.producer = position_of(candidate);
    changes_[at].via = cause.producer;
    changes_[at].cause = std::move(cause);
    changes_[at].argument = argument;
    changes_[at].certainty = candidate.certain ? Certainty::certain : Certainty::possible;
  }

  bool by_flow(std::size_t at, const PlannedInstance& change) {
    const Inflow* best_flow = nullptr;
    std::optional<CandidateCause> best;
    for (const Inflow& flow : change.inflows) {
      if (fits(change, flow.kind, flow.argument) && keep_better(best, candidate_of(flow, flow, 0))) best_flow = &flow;
      if (best && best->certain) break;
    }
    if (!best || best_flow == nullptr) return false;
    blame(at, *best,
          ThroughFlow{
              .kind = best_flow->kind, .attribute = best->attribute, .through = best->through, .guess = best->guess},
          best_flow->argument);
    return true;
  }

  bool by_resizing(std::size_t at, const PlannedInstance& change) {
    const std::optional<Resizing> resizing = resizings_.behind(change);
    if (resizing) blame(at, {.id = resizing->instance, .certain = false}, BlockResized{}, resizing->argument);
    return resizing.has_value();
  }

  bool by_nearest_change(std::size_t at, const PlannedInstance& change) {
    const std::optional<FlowKind> kind = blamed_flow(change);
    if (!kind) return false;
    const auto [nearest, is_new] = nearest_.try_emplace(change.node);
    if (is_new) {
      const Parameters parameters{{"node", change.node}, {"trigger", kind == FlowKind::trigger}};
      nearest->second = session_.ask(embedded::nearest_change_sql, parameters).integers("id");
    }
    if (nearest->second.empty()) return false;
    const CandidateCause candidate{.id = nearest->second.front(), .certain = false};
    if (kind == FlowKind::value) {
      blame(at, candidate, UnknownFromDependency{}, "");
    } else {
      blame(at, candidate, ThroughFlow{.kind = *kind}, "");
    }
    return true;
  }

  RootCause root_cause_of(const PlannedInstance& change) {
    RootCause cause{.reason = change.reason,
                    .reason_word = change.reason_word,
                    .paths = telling_paths(change),
                    .paths_force_replacement = std::ranges::any_of(change.changes, &Change::forces_replacement),
                    .previous_address = change.previous_address,
                    .drift = change.drift};
    cause.reads_data = std::ranges::any_of(change.inflows, [&](const Inflow& flow) {
      return fits(change, flow.kind, flow.argument) && plans_.at(flow.producer).is_data;
    });
    if (change.action != Action::update && change.action != Action::replace) return cause;
    cause.changes_only_marks =
        !change.changes.empty() && std::ranges::all_of(change.changes, &Change::sensitivity_only);
    // A crossed move of two objects that are configured alike plans clean, and shows only in what reads them.
    for (MovedProducer& moved :
         rows_as<MovedProducer>(session_.ask(embedded::moved_producers_sql, {{"consumer", change.id}}))) {
      if (!cause.moved_producer && fits(change, FlowKind::value, moved.argument))
        cause.moved_producer = std::move(moved);
    }
    return cause;
  }

  // The first candidate stands, unless a certain one follows. Returns whether `other` has become the best.
  static bool keep_better(std::optional<CandidateCause>& best, std::optional<CandidateCause> other) {
    if (!other || (best && !other->certain)) return false;
    best = std::move(other);
    return true;
  }

  // `destination` is the flow into the change that is being explained, and `flow` one on the way back from it.
  std::optional<CandidateCause> candidate_of(const Inflow& destination, const Inflow& flow, int depth) {
    const PlannedInstance& producer = plans_.at(flow.producer);
    const bool certain = flow.evidence < Evidence::graph && flow.evidence != Evidence::mentioned &&
                         flow.evidence != Evidence::contradicted;
    if (producer.action != Action::none) {
      const bool spreads =
          producer.comes_or_goes() ? destination.kind != FlowKind::trigger : changes_at(producer, flow.attribute);
      return spreads ? std::optional(CandidateCause{flow.producer, flow.attribute, certain}) : std::nullopt;
    }
    std::optional<CandidateCause> found = producer.is_data ? upstream_.change_behind(flow, destination) : std::nullopt;
    if (!found && depth < kDeepestSearch) found = candidate_behind(destination, flow.producer, depth + 1);
    if (found) found->certain = found->certain && certain;
    return found;
  }

  // The change behind a data source or a wide value. It is looked for once, since 10,000 instances may read one.
  std::optional<CandidateCause> candidate_behind(const Inflow& destination, std::int64_t id, int depth) {
    const auto [known, is_new] = behind_.try_emplace({id, destination.kind == FlowKind::trigger});
    if (!is_new) return known->second;
    std::optional<CandidateCause> best;
    for (const Inflow& flow : plans_.at(id).inflows) {
      keep_better(best, candidate_of(destination, flow, depth));
      if (best && best->certain) break;
    }
    if (best && best->through.empty()) best->through = plans_.at(id).address;
    return known->second = best;
  }

  Session& session_;
  PlannedChanges plans_;
  Resizings resizings_;
  Upstream upstream_;
  std::vector<ExplainedChange> changes_;
  std::vector<std::int64_t> ids_;
  std::map<std::pair<std::int64_t, bool>, std::size_t> positions_;                 // by id, and whether it is applied
  std::map<std::pair<std::int64_t, bool>, std::optional<CandidateCause>> behind_;  // by id, and whether for a trigger
  std::map<std::int64_t, std::vector<std::int64_t>> nearest_;                      // by node; one at most
};

// Follows each chain once. Inferred flows can form a loop, which has no root, so it is cut where it closes.
void find_roots(std::vector<ExplainedChange>& changes) {
  const std::size_t unmet = changes.size();
  std::vector<std::size_t> met_from(changes.size(), unmet);
  for (std::size_t start = 0; start < changes.size(); ++start) {
    std::vector<std::size_t> way;
    std::size_t at = start;
    for (; met_from[at] == unmet; at = changes[at].via.value_or(at)) {
      met_from[at] = start;
      way.push_back(at);
      std::optional<std::size_t>& via = changes[at].via;
      if (via && met_from[*via] == start) via.reset();
      changes[at].root = at;
    }
    for (const std::size_t passed : way) changes[passed].root = changes[at].root;
  }
}

// A missing flow or link can make a change look like a root cause.
Gaps gaps_of(Session& session, const Explanation& explanation) {
  std::vector<std::string> asked = workspaces_of(explanation.subject);
  if (explanation.subject && explanation.subject->gone) {
    for (const HolderId& holder : holders_of(session, explanation.subject->gone->identifiers))
      asked.push_back(holder.workspace);
  }
  Gaps gaps = gaps_in(session, topic::kPending, asked);
  std::set<std::string> explained;
  std::set<std::string> reading;
  for (const ExplainedChange& change : explanation.changes) {
    if (!change.is_applied()) explained.insert(change.workspace);
    const auto* root = std::get_if<RootCause>(&change.cause);
    if (root != nullptr && root->reads_data) reading.insert(change.workspace);
  }
  if (!explained.empty()) append(gaps, gaps_in(session, topic::kFlows, {explained.begin(), explained.end()}));
  if (!reading.empty()) append(gaps, unlinked_readers(session, {reading.begin(), reading.end()}));
  return gaps;
}

Subject resolve_changeable(Session& session, const std::string& text) {
  Subject subject = resolve_even_if_gone(session, text);
  // For an identifier that is gone, the changes to explain include those of the objects that still hold it.
  if (subject.gone) {
    std::set<std::int64_t> instances(subject.instances.begin(), subject.instances.end());
    for (const HolderId& holder : holders_of(session, subject.gone->identifiers)) instances.insert(holder.id);
    subject.instances.assign(instances.begin(), instances.end());
  }
  const std::optional<Address> address = parse_address(subject.address);
  if (subject.kind != Subject::Kind::node || !address || is_resource_kind(address->kind)) return subject;
  throw Error(
      ErrorCode::usage,
      fmt::format("{} is not a resource, a data source or a module. `tfreach dependencies` shows what it is made from.",
                  to_string(subject)));
}

}  // namespace

Explanation explain_changes(Session& session, const WhyRequest& request) {
  Explanation explanation;
  std::optional<Subject>& subject = explanation.subject;
  if (request.subject) subject = resolve_changeable(session, *request.subject);
  std::vector<std::int64_t> current;
  std::vector<ExplainedChange> deposed;
  for (const Row row :
       session.ask(embedded::asked_sql, {{"instances", subject ? json_array(subject->instances) : Cell()}})) {
    const std::string key = row["deposed"].text();
    const Action action(row["action"].text());
    if (subject && !subject->deposed.empty() && key != subject->deposed) continue;
    if (!action.is_pending()) {
      ++explanation.only_moved;
    } else if (key.empty()) {
      current.push_back(row["id"].integer());
    } else {
      deposed.push_back({.workspace = row["workspace"].text(),
                         .address = row["address"].text(),
                         .action = action,
                         .deposed = key,
                         .cause = LeftDeposed{}});
    }
  }
  explanation.asked = current.size() + deposed.size();
  explanation.changes = Explainer(session).run(current, deposed);
  find_roots(explanation.changes);
  for (const LatestExport& latest : latest_exports(session, workspaces_of(subject))) {
    explanation.has_plan = explanation.has_plan || latest.inputs.plan;
    explanation.is_partial = explanation.is_partial || latest.has_partial_plan();
  }
  explanation.gaps = gaps_of(session, explanation);
  return explanation;
}

}  // namespace tfreach::query
