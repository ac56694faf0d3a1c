#include "query/lint/shared_findings.hpp"

#include <filesystem>
#include <map>
#include <tuple>

namespace tfreach::query {
namespace {

struct WorkspaceRoot {
  std::string workspace, repository, root;
  TFREACH_COLUMNS(workspace, repository, root)
};

// Outside a repository, the root `.` says only that the workspace was ingested by itself.
constexpr std::string_view kSelectRoots = R"(
SELECT name AS workspace, repository, root FROM workspace CROSS JOIN _root ON _root.id = workspace.id << 32
WHERE root <> '.' OR repository IS NOT NULL)";

// What tells a finding from others of its rule on the same line, in words that do not depend on the caller.
std::string written_text(const Finding& finding) {
  return std::visit(
      [](const auto& problem) {
        std::string text;
        if constexpr (requires { problem.argument; }) text += problem.argument;
        if constexpr (requires { problem.reference; }) text += ' ' + problem.reference;
        return text;
      },
      finding.problem);
}

void add_callers(std::vector<std::string>& callers, const Finding& finding) {
  callers.push_back(finding.workspace + ':' + finding.address);
  for (const std::string& address : finding.also) callers.push_back(finding.workspace + ':' + address);
}

}  // namespace

Findings merged_across_workspaces(Session& session, Findings findings) {
  std::map<std::string, WorkspaceRoot> roots;
  for (const WorkspaceRoot& root : rows_as<WorkspaceRoot>(session.look_up(kSelectRoots))) roots[root.workspace] = root;

  using Spot = std::tuple<std::string, std::string, int, LintRule, std::string>;
  std::map<std::pair<Spot, std::string>, int> counts;  // by workspace, whose own findings at one spot stay apart
  std::map<std::pair<Spot, int>, std::size_t> positions;
  Findings merged;
  for (Finding& finding : findings) {
    const auto root = roots.find(finding.workspace);
    if (root != roots.end() && !finding.file.empty()) {
      const std::filesystem::path file = std::filesystem::path(root->second.root) / finding.file;
      const Spot spot(root->second.repository, file.lexically_normal().string(), finding.line, finding.rule(),
                      written_text(finding));
      const auto [position, is_new] = positions.try_emplace({spot, counts[{spot, finding.workspace}]++}, merged.size());
      if (!is_new) {
        Finding& first = merged[position->second];
        if (first.callers.empty()) add_callers(first.callers, first);
        add_callers(first.callers, finding);
        continue;
      }
    }
    merged.push_back(std::move(finding));
  }
  return merged;
}

}  // namespace tfreach::query
