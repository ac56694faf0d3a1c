#include "query/why/why.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "query/json.hpp"
#include "query/why/moved_producers.sql.hpp"
#include "query/why/nearest_change.sql.hpp"
#include "query/why/pending.hpp"
#include "query/why/resizing.hpp"
#include "query/why/root_causes.hpp"
#include "query/why/upstream.sql.hpp"
#include "schema/address.hpp"
#include "schema/attribute_path.hpp"
#include "schema/error.hpp"

namespace tfreach::query {
namespace {

// Data sources that read each other, none with an action of its own.
constexpr int kMostRelays = 16;

// A change that can have led to another.
struct Source {
  std::int64_t id = 0;
  std::string attribute;
  bool certain = true;
  std::string through;
  std::optional<Explained> applied;  // for one in another workspace
};

bool changes_at(const Planned& producer, const std::string& attribute) {
  if (attribute.empty() || producer.changes.empty()) return true;
  const std::string_view root = root_of(attribute);
  auto change = std::partition_point(producer.changes.begin(), producer.changes.end(),
                                     [&](const ChangedPath& other) { return other.path < root; });
  for (; change != producer.changes.end() && change->path.starts_with(root); ++change) {
    if (overlaps(change->path, attribute) || (attribute.ends_with("[*]") && root_of(change->path) == root)) return true;
  }
  return false;
}

// Whether the plan's own reason for the change fits this flow. A set's elements have no stable index.
bool fits(const Planned& change, const Inflow& flow) {
  if (change.reason == "replace_by_request" || change.reason == "replace_because_tainted") return false;
  if (change.action == "create" || change.action == "delete") return flow.kind == "key";
  if (change.reason == "replace_by_triggers") return flow.kind == "trigger";
  if (change.reason == "read_because_dependency_pending") return flow.kind == "defer";
  if (change.action == "read") return flow.kind == "value" || (flow.kind == "defer" && change.reason.empty());
  if (flow.kind != "value") return false;
  const bool is_forced =
      std::any_of(change.changes.begin(), change.changes.end(), [](auto& path) { return path.forces; });
  const std::string argument = schema_path(flow.argument);
  return std::any_of(change.changes.begin(), change.changes.end(), [&](const ChangedPath& path) {
    return (path.forces || !is_forced) && root_of(path.path) == root_of(argument) &&
           overlaps(schema_path(path.path), argument);
  });
}

std::string words_for(const Planned& change, const Inflow& flow, const Source& source, const std::string& producer) {
  const std::string what = source.attribute.empty() ? producer : producer + '.' + source.attribute;
  const std::string through = source.through.empty() ? "" : ", through " + source.through;
  if (flow.kind == "trigger") return "replace_triggered_by fired on " + what;
  if (flow.kind == "defer")
    return fmt::format("its read waits for {}, because of {}", producer,
                       flow.argument.empty() ? "a dependency" : flow.argument);
  if (flow.kind == "key") return "its for_each key comes from " + what + through;
  const char* verb = change.action == "replace" ? "forces replacement, and comes from"
                     : change.action == "read"  ? "is unknown, as it comes from"
                                                : "comes from";
  return fmt::format("{} {} {}{}", flow.argument, verb, what, through);
}

class Explainer {
 public:
  explicit Explainer(Session& session) : session_(session), pending_(session), resizings_(session) {}

  std::vector<Explained> run(const std::vector<std::int64_t>& instances, const std::vector<Explained>& deposed) && {
    pending_.load(instances);
    for (const std::int64_t id : instances) position_of({.id = id});
    changes_.insert(changes_.end(), deposed.begin(), deposed.end());
    ids_.resize(changes_.size());
    for (std::size_t at = 0; at < changes_.size(); ++at) {
      if (!changes_[at].applied && changes_[at].deposed.empty()) explain(at);
    }
    return std::move(changes_);
  }

 private:
  std::size_t position_of(const Source& source) {
    const auto [known, is_new] = positions_.try_emplace({source.id, source.applied.has_value()}, changes_.size());
    if (!is_new) return known->second;
    ids_.push_back(source.id);
    if (source.applied) {
      changes_.push_back(*source.applied);
    } else {
      const Planned& planned = pending_.at(source.id);
      changes_.push_back({planned.workspace, planned.address, planned.action, planned.creates_first});
    }
    return known->second;
  }

  void explain(std::size_t at) {
    const Planned& change = pending_.at(ids_[at]);
    std::optional<std::pair<const Inflow*, Source>> best;
    bool reads_data = false;
    for (const Inflow& flow : change.inflows) {
      if (!fits(change, flow)) continue;
      reads_data = reads_data || pending_.at(flow.producer).is_data;
      std::optional<Source> source = source_of(flow, flow, ids_[at], 0);
      if (source && (!best || source->certain)) best.emplace(&flow, std::move(*source));
      if (best && best->second.certain) break;
    }
    if (!best && explain_by_resizing(at, change)) return;
    const Inflow guess{.kind = change.reason == "replace_by_triggers" ? "trigger"
                               : change.action == "read"              ? "defer"
                                                                      : "value"};
    if (!best) {
      if (const auto nearest = nearest_change(change, guess))
        best.emplace(&guess, Source{.id = *nearest, .certain = false});
    }
    if (!best) {
      changes_[at].cause = root_cause_of(change) + move_behind(ids_[at], change) +
                           (reads_data ? "; what a data source reads may be behind that" : "");
      return;
    }
    const auto& [flow, source] = *best;
    const std::size_t via = position_of(source);
    const Explained& producer = changes_[via];
    const std::string name = source.applied ? producer.workspace + ':' + producer.address : producer.address;
    changes_[at].cause = flow == &guess && guess.kind == "value"
                             ? "an unknown value forces replacement, and it depends on " + name
                             : words_for(change, *flow, source, name);
    changes_[at].argument = flow->argument;
    changes_[at].certain = source.certain;
    changes_[at].via = via;
  }

  // A crossed move of two objects that are configured alike plans clean, and shows only in what reads them.
  std::string move_behind(std::int64_t id, const Planned& change) {
    if (change.action != "update" && change.action != "replace") return "";
    for (const Row flow : session_.ask(embedded::moved_producers_sql, {{"consumer", id}})) {
      if (!fits(change, {.argument = flow["argument"].text(), .kind = "value"})) continue;
      return fmt::format("; {} reads {}, which is moved from {}, see `tfreach moves`", flow["argument"].text(),
                         flow["address"].text(), flow["previous_address"].text());
    }
    return "";
  }

  bool explain_by_resizing(std::size_t at, const Planned& change) {
    const std::optional<Resizing> resizing = resizings_.behind(change);
    if (!resizing) return false;
    const std::size_t via = position_of({.id = resizing->instance});
    changes_[at].cause = fmt::format("its {} reads a block that {} {}", resizing->argument,
                                     changes_[via].action == "create" ? "gains" : "loses", changes_[via].address);
    changes_[at].argument = resizing->argument;
    changes_[at].certain = false;
    changes_[at].via = via;
    return true;
  }

  // `first` is the flow into the consumer, and `flow` one on the way back from it.
  std::optional<Source> source_of(const Inflow& first, const Inflow& flow, std::int64_t consumer, int relays) {
    const Planned& producer = pending_.at(flow.producer);
    const bool certain = flow.evidence != "graph" && flow.evidence != "mentioned";
    if (!producer.action.empty()) {
      const bool is_new = producer.action == "create" || producer.action == "delete";
      const bool fires = is_new ? first.kind != "trigger" : changes_at(producer, flow.attribute);
      return fires ? std::optional(Source{flow.producer, flow.attribute, certain}) : std::nullopt;
    }
    std::optional<Source> found = producer.is_data ? upstream_of(flow, consumer, first.argument) : std::nullopt;
    if (!found && relays < kMostRelays) found = source_behind(first, flow.producer, consumer, relays + 1);
    if (found) found->certain = found->certain && certain;
    return found;
  }

  // Looked for once, since 10,000 instances may read one wide value.
  std::optional<Source> source_behind(const Inflow& first, std::int64_t relay, std::int64_t consumer, int relays) {
    const auto [known, is_new] = behind_.try_emplace({relay, first.kind == "trigger"});
    if (!is_new) return known->second;
    std::optional<Source> found;
    for (const Inflow& flow : pending_.at(relay).inflows) {
      if (std::optional<Source> source = source_of(first, flow, consumer, relays);
          source && (!found || source->certain))
        found = std::move(source);
      if (found && found->certain) break;
    }
    if (found && found->through.empty()) found->through = pending_.at(relay).address;
    return known->second = found;
  }

  std::optional<Source> upstream_of(const Inflow& flow, std::int64_t consumer, const std::string& argument) {
    std::optional<Source> found;
    const std::string path = flow.attribute.substr(0, flow.attribute.rfind(".#"));
    for (const Row owner : session_.ask(
             embedded::upstream_sql,
             {{"reader", flow.producer}, {"path", path}, {"consumer", consumer}, {"argument", root_of(argument)}})) {
      const std::string attribute = owner["attribute"].text();
      const bool was_replaced = !owner["former_id"].is_null();
      Explained change{owner["workspace"].text(), owner["address"].text(), was_replaced ? "replace" : "update", false,
                       true};
      const bool certain = !owner["former"].is_null();
      if (!certain && (found || owner["is_held"].integer() != 0)) continue;
      if (certain) {
        change.cause =
            fmt::format("it was {} before {}: its {} went from {} to {}", was_replaced ? "replaced" : "changed",
                        owner["changed_at"].text(), attribute, owner["former"].text(),
                        owner["value"].is_null() ? "another value" : owner["value"].text());
      } else if (was_replaced) {
        change.cause = fmt::format("it was replaced before {}: its id went from {} to {}", owner["changed_at"].text(),
                                   owner["former_id"].text(), owner["cloud_id"].text());
      } else if (!owner["value"].is_null() && owner["holds_stray"].integer() != 0) {
        change.action = "replace";
        change.certain = false;
        change.cause = fmt::format(
            "its {} is now {}, and no workspace has the one that was read; the store has no earlier night to show when",
            attribute, owner["value"].text());
      } else {
        continue;
      }
      found = Source{owner["id"].integer(), attribute, certain, owner["through"].text(), std::move(change)};
      if (certain) break;
    }
    return found;
  }

  // Only where the plan itself says that some other change is the cause.
  std::optional<std::int64_t> nearest_change(const Planned& change, const Inflow& guess) {
    const bool follows = change.reason == "replace_by_triggers" ||
                         (change.action == "read" && change.reason != "read_because_check_nested") ||
                         (change.reason == "replace_because_cannot_update" &&
                          std::any_of(change.changes.begin(), change.changes.end(),
                                      [](auto& path) { return path.forces && path.unknown; }));
    if (!follows) return std::nullopt;
    const auto [known, is_new] = nearest_.try_emplace(change.node);
    if (is_new) {
      const Table found =
          session_.ask(embedded::nearest_change_sql, {{"node", change.node}, {"trigger", guess.kind == "trigger"}});
      if (!found.empty()) known->second = found[0]["id"].integer();
    }
    return known->second;
  }

  Session& session_;
  PendingChanges pending_;
  Resizings resizings_;
  std::vector<Explained> changes_;
  std::vector<std::int64_t> ids_;
  std::map<std::pair<std::int64_t, bool>, std::size_t> positions_;  // by id, and whether it is applied
  std::map<std::pair<std::int64_t, bool>, std::optional<Source>> behind_;
  std::map<std::int64_t, std::optional<std::int64_t>> nearest_;
};

// Inferred flows can form a loop, which has no root. It is cut where it closes.
void cut_loops(std::vector<Explained>& changes) {
  std::vector<std::size_t> met_from(changes.size(), changes.size());
  for (std::size_t start = 0; start < changes.size(); ++start) {
    for (std::size_t at = start; met_from[at] == changes.size();) {
      met_from[at] = start;
      std::optional<std::size_t>& via = changes[at].via;
      if (via && met_from[*via] == start) via.reset();
      if (via) at = *via;
    }
  }
}

void refuse_other_kinds(const Subject& subject) {
  const std::optional<Address> address = parse_address(subject.address);
  if (subject.kind != Subject::Kind::node || !address || is_resource_kind(address->kind)) return;
  throw Error(
      fmt::format("{} is not a resource, a data source or a module. `tfreach dependencies` shows what it is made from.",
                  to_string(subject)));
}

}  // namespace

Explanation explain_changes(Session& session, const std::optional<Subject>& subject) {
  if (subject) refuse_other_kinds(*subject);
  const std::string scope = subject ? "json_each(:instances) CROSS JOIN _instance AS instance ON instance.id = value"
                                    : "_instance AS instance";
  const Parameters instances{{"instances", subject ? json_array(subject->instances) : Cell()}};
  std::vector<std::int64_t> current;
  std::vector<Explained> deposed;
  Explanation explanation;
  for (const Row row :
       session.ask("SELECT instance.id, workspace, address, deposed, action FROM " + scope +
                       " CROSS JOIN _named AS named ON named.id = instance.id "
                       "WHERE action NOT IN ('no-op', 'open') OR previous_address NOT NULL OR importing "
                       "ORDER BY workspace, address, deposed",
                   instances)) {
    const std::string key = row["deposed"].text();
    if (subject && !subject->deposed.empty() && key != subject->deposed) continue;
    if (row["action"].is_null() || row["action"].text() == "no-op") {
      ++explanation.readdressed;
    } else if (key.empty()) {
      current.push_back(row["id"].integer());
    } else {
      deposed.push_back({.workspace = row["workspace"].text(),
                         .address = row["address"].text(),
                         .action = row["action"].text(),
                         .cause = "it is left over from a create_before_destroy replacement that did not finish",
                         .deposed = key});
    }
  }
  explanation.changes = Explainer(session).run(current, deposed);
  explanation.asked = current.size() + deposed.size();
  cut_loops(explanation.changes);
  const Table plans =
      session.look_up("SELECT max(errored OR complete IS 0) AS partial FROM workspaces WHERE inputs LIKE '%plan%'" +
                          std::string(subject ? " AND workspace = :name" : ""),
                      {{"name", subject ? subject->workspace : ""}});
  explanation.has_plan = !plans[0]["partial"].is_null();
  explanation.is_partial = plans[0]["partial"].integer() != 0;
  return explanation;
}

}  // namespace tfreach::query
