#include "query/lint/lint.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "query/json.hpp"
#include "query/lint/labeled_graph.hpp"
#include "query/lint/subject_addresses.sql.hpp"
#include "query/lint/workspaces.sql.hpp"

namespace tfreach::query {
namespace {

Findings findings_in(const Table& rows) {
  Findings findings;
  for (const Row row : rows) {
    findings.push_back({.address = row["address"].text(),
                        .message = row["message"].text(),
                        .file = row["file"].text(),
                        .line = row["line"].integer(),
                        .workspace = row["workspace"].text()});
  }
  return findings;
}

bool comes_before(const Finding& a, const Finding& b) {
  return std::tie(a.workspace, a.file, a.line, a.rule, a.address, a.message) <
         std::tie(b.workspace, b.file, b.line, b.rule, b.address, b.message);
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

bool has_history(Session& session) {
  return !session.look_up("SELECT 1 FROM captures GROUP BY workspace HAVING count(*) > 1 LIMIT 1").empty();
}

class Linter {
 public:
  Linter(Session& session, const LintOptions& options) : session_(session), options_(options) {
    for (const Rule& rule : lint_rules()) {
      const bool chosen =
          options.rules.empty() || std::count(options.rules.begin(), options.rules.end(), rule.name) > 0;
      if (chosen) (rule.within != nullptr ? within_ : across_).push_back(&rule);
    }
    if (!options.subject || options.subject->kind == Subject::Kind::workspace) return;
    const Parameters ids{{"nodes", json_array(options.subject->nodes)},
                         {"instances", json_array(options.subject->instances)}};
    const std::vector<std::string> addresses = session.look_up(embedded::subject_addresses_sql, ids).texts("text");
    addresses_.emplace(addresses.begin(), addresses.end());
  }

  LintResult run() && {
    const Table workspaces = session_.look_up(
        embedded::workspaces_sql, {{"workspace", options_.subject ? Cell(options_.subject->workspace_id) : Cell()}});
    const std::vector<std::string> names = workspaces.texts("workspace");
    const Parameters parameters{{"workspaces", json_array(names)}, {"stale_before", options_.stale_before}};
    for (const Rule* rule : across_) {
      if (rule->name == "dangling-id") result_.lacks_history = !has_history(session_);
      add(*rule, findings_in(session_.ask(rule->sql, parameters)));
    }
    for (const Row workspace : workspaces) {
      if (within_.empty()) break;
      if (workspace["has_source"].integer() == 0) result_.without_source.push_back(workspace["workspace"].text());
      lint_within(workspace["workspace"].text());
    }
    std::sort(result_.findings.begin(), result_.findings.end(), comes_before);
    return std::move(result_);
  }

 private:
  void lint_within(const std::string& workspace) {
    const LabeledGraph graph(session_, workspace);
    const std::size_t first = result_.findings.size();
    for (const Rule* rule : within_) {
      Findings findings = rule->within(graph);
      for (Finding& finding : findings) finding.workspace = workspace;
      add(*rule, std::move(findings));
    }
    for (std::size_t index = first; index < result_.findings.size(); ++index) {
      result_.findings[index].saving = graph.saving_without(result_.findings[index].edges);
    }
  }

  void add(const Rule& rule, Findings findings) {
    std::erase_if(findings,
                  [&](const Finding& finding) { return addresses_ && !addresses_->contains(finding.address); });
    for (Finding& finding : merged_by_cause(std::move(findings))) {
      finding.rule = rule.name;
      if (is_installed(finding) && !options_.installed) {
        ++result_.in_installed;
      } else {
        result_.findings.push_back(std::move(finding));
      }
    }
  }

  Session& session_;
  const LintOptions& options_;
  std::vector<const Rule*> within_;
  std::vector<const Rule*> across_;
  std::optional<std::set<std::string>> addresses_;  // of the subject, unless it is a whole workspace
  LintResult result_;
};

}  // namespace

LintResult lint(Session& session, const LintOptions& options) { return Linter(session, options).run(); }

}  // namespace tfreach::query
