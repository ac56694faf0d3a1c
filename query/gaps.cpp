#include "query/gaps.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include "query/coverage.hpp"
#include "query/gaps/downstream.sql.hpp"
#include "query/gaps/unsearched.sql.hpp"
#include "query/gaps/warned_nodes.sql.hpp"
#include "query/gaps/warnings.sql.hpp"

namespace tfreach::query {
namespace {

struct WarningRule {
  std::string_view code;
  Topics topics;
  std::string_view cure;  // empty where the warning's own message has it
};

constexpr Topics kAllOfSource = topic::kSource | topic::kFlows | topic::kConditions;

// What each warning could hide. The questions rest on these topics:
//
//   blast                 flows of the workspaces that it reaches, their identifiers, and the objects of all
//   why                   pending, and flows once there is a change to explain
//   find                  the objects of all, and their identifiers if it finds no owner
//   the graph questions   source or dot: either is enough
//   conditions            conditions, and the graph
//   moves                 pending, objects, source
//   link                  objects, identifiers, flows
//   diff, history         objects, identifiers
//   lint                  those of the rules that it runs
//   status                objects
//   show                  all
// clang-format off
constexpr WarningRule kWarningRules[] = {
    {"partial-plan", topic::kPending | topic::kFlows | topic::kConditions, "Ingest a plan that succeeded, without -target."},
    {"no-prior-state", topic::kObjects | topic::kFlows, "Ingest the state too."},
    {"instances-carried", topic::kObjects | topic::kFlows, "Ingest the state too."},
    {"empty-state", topic::kObjects | topic::kFlows, "Export it again, or `tfreach forget` the workspace."},
    {"no-actions", topic::kPending, "Ingest the JSON of an ordinary plan."},
    {"duplicate-instance", topic::kPending | topic::kFlows, "Export it again."},
    {"state-differs", topic::kPending | topic::kFlows, "Export both again."},
    {"no-configuration", topic::kFlows | topic::kConditions, "Ingest the source too."},
    {"old-state", topic::kFlows, ""},
    {"stale-graph", topic::kDot, ""},
    {"partial-graph", topic::kDot, ""},
    {"source-error", kAllOfSource, "Mend the source, and ingest it again."},
    {"module-not-installed", kAllOfSource, ""},
    {"source-mismatch", kAllOfSource, "Ingest the saved plan, or the revision that was planned."},
    {"unresolved-reference", kAllOfSource, "Mend the source, and ingest it again."},
    {"var-file-error", topic::kFlows | topic::kConditions, "Mend the file, or ingest a plan."},
    {"terragrunt-unknown", kAllOfSource, "tfreach runs nothing, so write it as a constant or read it from a file."},
    {"unknown-input", topic::kFlows | topic::kConditions, "Ingest a plan, or pass it by a `dependency` block."},
    {"source-differs", topic::kFlows | topic::kConditions, ""},
    {"undecided-by-variable", topic::kFlows | topic::kConditions, ""},
    {"unread-file", topic::kFlows | topic::kConditions, ""},
    {"evaluation-limit", topic::kFlows | topic::kConditions, "Only a real plan shows what that block does."},
    {"sensitive-id", topic::kIdentifiers, "Keep secrets out of names, or ask by address."},
    {"lock-file-error", 0, ""},  // the facts of all versions that fit are used, so it hides nothing
    {"unread-state", 0, ""},     // gaps/readers.cpp works out which answers such a reader bears on
};
// clang-format on

// A warning without a rule is taken to spoil the source, the flows and the plan, and not the objects. Those are
// searched in all workspaces, so it would otherwise be a gap of nearly every answer.
constexpr WarningRule kUnknownWarning{"", kAllOfSource | topic::kPending, ""};

const WarningRule& rule_for(std::string_view code) {
  const auto* rule = std::ranges::find(kWarningRules, code, &WarningRule::code);
  return rule != std::end(kWarningRules) ? *rule : kUnknownWarning;
}

// The codes of the warnings that spoil one of the topics; null if any code may.
Cell codes_that_bear_on(Topics topics) {
  if ((kUnknownWarning.topics & topics) != 0) return {};
  std::vector<std::string> codes;
  for (const WarningRule& rule : kWarningRules) {
    if ((rule.topics & topics) != 0) codes.emplace_back(rule.code);
  }
  return json_array(codes);
}

std::string with_cure(std::string message, std::string_view cure) {
  if (cure.empty()) return message;
  // After an excerpt of the source, the cure gets a line of its own.
  const char* separator = message.find('\n') != std::string::npos ? "\n" : message.ends_with('.') ? " " : ". ";
  return message.append(separator).append(cure);
}

// The warnings of a workspace that name their blocks, by code and message, and whether any of those passes.
using Passing = std::map<std::pair<std::string, std::string>, bool>;

Passing warnings_passing(Session& session, const std::string& workspace, const NodeFilter& filter) {
  Passing passing;
  for (const Row row : session.look_up(embedded::warned_nodes_sql, {{"workspace", workspace}})) {
    bool& passes = passing[{row["code"].text(), row["message"].text()}];
    passes = passes || filter(row["node"].integer());
  }
  return passing;
}

}  // namespace

void append(Gaps& gaps, const Gaps& more) { gaps.insert(gaps.end(), more.begin(), more.end()); }

bool hide_something(const Gaps& gaps) { return !std::ranges::all_of(gaps, &Gap::is_remark); }

Topics topics_of_warning(std::string_view code) { return rule_for(code).topics; }

Gaps warning_gaps(Session& session, Topics topics, const std::vector<std::string>& workspaces,
                  const NodeFilter& filter) {
  const Parameters parameters{{"workspaces", json_array(workspaces)}, {"codes", codes_that_bear_on(topics)}};
  std::map<std::string, Passing> passing;  // by workspace
  Gaps gaps;
  for (const auto& [workspace, code, message] :
       rows_as<WorkspaceWarning>(session.look_up(embedded::warnings_sql, parameters))) {
    const WarningRule& rule = rule_for(code);
    if ((rule.topics & topics) == 0) continue;
    if (filter) {
      const auto [known, is_new] = passing.try_emplace(workspace);
      if (is_new) known->second = warnings_passing(session, workspace, filter);
      const auto named = known->second.find({code, message});
      if (named != known->second.end() && !named->second) continue;
    }
    gaps.push_back({.workspace = workspace, .warning = code, .message = with_cure(message, rule.cure)});
  }
  return gaps;
}

Gaps gaps_in(Session& session, Topics topics, const std::vector<std::string>& workspaces, const NodeFilter& filter) {
  const auto needs = [&](Topics some) { return (topics & some) != 0; };
  Gaps gaps;
  for (const Gap& gap : missing_inputs(inputs_of(session, workspaces))) {
    using enum Gap::Code;
    const bool bears = gap.code == no_plan            ? needs(topic::kPending)
                       : gap.code == no_plan_or_state ? needs(~(topic::kSource | topic::kDot))
                                                      : needs(kAllOfSource);
    if (bears) gaps.push_back(gap);
  }
  append(gaps, warning_gaps(session, topics, workspaces, filter));
  return gaps;
}

Gaps gaps_of_search(Session& session, Topics topics) {
  Gaps gaps;
  for (std::string& name : session.look_up(embedded::unsearched_sql).texts("workspace")) {
    gaps.push_back({Gap::Code::unsearched, std::move(name)});
  }
  append(gaps, warning_gaps(session, topics, {}));
  return gaps;
}

NodeFilter downstream_of(Session& session, std::vector<std::int64_t> ids) {
  const auto nodes = std::make_shared<std::optional<std::set<std::int64_t>>>();
  return [&session, ids = std::move(ids), nodes](std::int64_t node) {
    if (!*nodes) {
      const std::vector<std::int64_t> found =
          session.look_up(embedded::downstream_sql, {{"ids", json_array(ids)}}).integers("id");
      nodes->emplace(found.begin(), found.end());
    }
    return (*nodes)->contains(node);
  };
}

}  // namespace tfreach::query
