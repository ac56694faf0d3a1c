#include "query/lint/lint.hpp"

#include <algorithm>
#include <atomic>
#include <iterator>
#include <map>
#include <set>
#include <tuple>

#include "query/coverage.hpp"
#include "query/graph/gaps.hpp"
#include "query/lint/dangling_ids.sql.hpp"
#include "query/lint/duplicate_owners.hpp"
#include "query/lint/duplicate_owners.sql.hpp"
#include "query/lint/labeled_graph.hpp"
#include "query/lint/missing_outputs.sql.hpp"
#include "query/lint/shared_findings.hpp"
#include "query/lint/stale_workspaces.sql.hpp"
#include "query/lint/subject_addresses.sql.hpp"
#include "query/subject.hpp"
#include "schema/conventions.hpp"

namespace tfreach::query {
namespace {

// The rules that read one workspace's graph.
const std::map<LintRule, Findings (*)(const LabeledGraph&)> kGraphRules{
    {LintRule::hidden_dependency, hidden_dependencies},
    {LintRule::incidental_edge, incidental_edges},
    {LintRule::module_depends_on, module_depends_ons},
    {LintRule::redundant_depends_on, redundant_depends_ons},
    {LintRule::slow_output, slow_outputs}};

bool comes_before(const Finding& a, const Finding& b) {
  const LintRule a_rule = a.rule();
  const LintRule b_rule = b.rule();
  return std::tie(a.workspace, a.file, a.line, a_rule, a.address, a.problem) <
         std::tie(b.workspace, b.file, b.line, b_rule, b.address, b.problem);
}

bool is_installed(const Finding& finding) { return finding.file.starts_with(".terraform/"); }

Findings merged_by_cause(Findings findings) {
  std::sort(findings.begin(), findings.end(), comes_before);
  Findings merged;
  std::map<std::tuple<std::string, bool, std::string>, std::size_t> positions;
  for (Finding& finding : findings) {
    const auto [position, is_new] =
        positions.try_emplace({finding.workspace, is_installed(finding), finding.cause}, merged.size());
    if (is_new || finding.cause.empty()) {
      merged.push_back(std::move(finding));
      continue;
    }
    Finding& first = merged[position->second];
    first.edges.insert(first.edges.end(), finding.edges.begin(), finding.edges.end());
    if (finding.address != first.address) first.also.push_back(std::move(finding.address));
  }
  for (Finding& finding : merged) {
    std::sort(finding.also.begin(), finding.also.end());
    finding.also.erase(std::unique(finding.also.begin(), finding.also.end()), finding.also.end());
  }
  return merged;
}

class Linter {
 public:
  Linter(Session& session, const LintRequest& request) : session_(session), request_(request) {
    const std::optional<Subject> subject = resolve_if_given(session, request.subject);
    result_.workspaces = workspaces_of(subject);
    exports_ = latest_exports(session, result_.workspaces);
    if (!subject || subject->kind == Subject::Kind::workspace) return;
    const Parameters ids{{"nodes", json_array(subject->nodes)}, {"instances", json_array(subject->instances)}};
    const std::vector<std::string> addresses = session.look_up(embedded::subject_addresses_sql, ids).texts("text");
    addresses_.emplace(addresses.begin(), addresses.end());
  }

  LintResult run() && {
    run_sql<DanglingId>(LintRule::dangling_id, embedded::dangling_ids_sql);
    if (is_chosen(LintRule::duplicate_owner)) add(select(duplicate_owners(ask(embedded::duplicate_owners_sql))));
    run_sql<MissingOutput>(LintRule::missing_output, embedded::missing_outputs_sql);
    run_sql<StaleWorkspace>(LintRule::stale_workspace, embedded::stale_workspaces_sql);
    if (std::ranges::any_of(kGraphRules, [&](const auto& entry) { return is_chosen(entry.first); })) run_graph_rules();
    add_gaps();
    result_.in_installed = in_installed_;
    std::sort(result_.findings.begin(), result_.findings.end(), comes_before);
    return std::move(result_);
  }

 private:
  bool is_chosen(LintRule rule) const { return request_.rules.empty() || std::ranges::count(request_.rules, rule) > 0; }

  // The SQL takes :workspaces, a JSON array of names, and those of them that may be :warned of a link.
  Table ask(std::string_view sql) {
    return session_.ask(sql, {{"identity_paths", cell_from(names_under(Convention::identity))},
                              {"workspaces", json_array(workspaces_of(exports_))},
                              {"warned", json_array(maybe_warned_of_links(session_, workspaces_of(exports_)))},
                              {"stale_before", request_.stale_before}});
  }

  // The SQL gives the columns of a Finding and those of its problem.
  template <typename Kind>
  void run_sql(LintRule rule, std::string_view sql) {
    if (!is_chosen(rule)) return;
    const Table rows = ask(sql);
    Findings findings = rows_as<Finding>(rows);
    const std::vector<Kind> problems = rows_as<Kind>(rows);
    for (std::size_t index = 0; index < findings.size(); ++index) findings[index].problem = problems[index];
    add(select(std::move(findings)));
  }

  void run_graph_rules() {
    std::vector<Findings> found(exports_.size());
    session_.for_each_in_parallel(exports_.size(), [&](Session& session, std::size_t index) {
      found[index] = findings_in_graph(session, exports_[index].workspace);
    });
    Findings all;
    for (Findings& findings : found) std::ranges::move(findings, std::back_inserter(all));
    add(merged_across_workspaces(session_, std::move(all)));
    for (const LatestExport& latest : exports_) {
      if (!latest.inputs.source) result_.gaps.push_back({Gap::Code::lint_needs_source, latest.workspace});
    }
    append(result_.gaps, warning_gaps(session_, topic::kSource, result_.workspaces));
  }

  // Runs on several threads at once.
  Findings findings_in_graph(Session& session, const std::string& workspace) {
    const LabeledGraph graph(session, workspace);
    Findings all;
    for (const auto& [rule, find] : kGraphRules) {
      Findings findings = is_chosen(rule) ? find(graph) : Findings();
      for (Finding& finding : findings) finding.workspace = workspace;
      std::ranges::move(select(std::move(findings)), std::back_inserter(all));
    }
    for (Finding& finding : all) finding.saving = graph.saving_without(finding.edges);
    return all;
  }

  // Of the rules that compare one workspace with the others.
  void add_gaps() {
    if (is_chosen(LintRule::dangling_id) || is_chosen(LintRule::duplicate_owner)) {
      append(result_.gaps, gaps_of_search(session_, topic::kObjects | topic::kIdentifiers));
    }
    if (is_chosen(LintRule::missing_output)) append(result_.gaps, unlinked_readers(session_, result_.workspaces));
    if (is_chosen(LintRule::dangling_id) &&
        session_.look_up("SELECT 1 FROM captures GROUP BY workspace HAVING count(*) > 1 LIMIT 1").empty()) {
      result_.gaps.push_back({Gap::Code::no_earlier_capture});
    }
  }

  // Of all the findings of one rule, those to report.
  Findings select(Findings findings) {
    Findings selected;
    std::erase_if(findings,
                  [&](const Finding& finding) { return addresses_ && !addresses_->contains(finding.address); });
    for (Finding& finding : merged_by_cause(std::move(findings))) {
      if (is_installed(finding) && !request_.installed) {
        ++in_installed_;
      } else {
        selected.push_back(std::move(finding));
      }
    }
    return selected;
  }

  void add(Findings findings) { std::ranges::move(findings, std::back_inserter(result_.findings)); }

  Session& session_;
  const LintRequest& request_;
  std::vector<LatestExport> exports_;
  std::optional<std::set<std::string>> addresses_;  // of the subject, unless it is a whole workspace
  std::atomic<std::size_t> in_installed_ = 0;
  LintResult result_;
};

}  // namespace

LintResult lint(Session& session, const LintRequest& request) { return Linter(session, request).run(); }

}  // namespace tfreach::query
