#pragma once

#include <compare>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "query/columns.hpp"
#include "query/graph/annotation.hpp"
#include "query/graph/labels.hpp"
#include "schema/declared_graph.hpp"
#include "schema/waves.hpp"

// What each rule of `lint` finds. docs/lint.md describes the rules.
namespace tfreach::query {

// In the order of `Problem`. The names are permanent: `--rule` and JSON use them.
enum class LintRule {
  dangling_id,
  duplicate_owner,
  hidden_dependency,
  incidental_edge,
  missing_output,
  module_depends_on,
  redundant_depends_on,
  slow_output,
  stale_workspace,
};
constexpr auto names_of(LintRule) {
  return name_list("dangling-id", "duplicate-owner", "hidden-dependency", "incidental-edge", "missing-output",
                   "module-depends-on", "redundant-depends-on", "slow-output", "stale-workspace");
}

struct DanglingId {
  // Why the argument keeps it. With `state` there is no plan to tell.
  enum class KeptBy { literal, variable, state, ignore_changes };
  friend constexpr auto names_of(KeptBy) { return name_list("literal", "variable", "state", "ignore_changes"); }

  std::string argument, value, owner_workspace, owner, gone_at;
  std::optional<std::string> replaced_by;
  KeptBy kept_by = KeptBy::literal;
  TFREACH_COLUMNS(argument, value, owner_workspace, owner, gone_at, replaced_by, kept_by)
  auto operator<=>(const DanglingId&) const = default;  // NOLINT(modernize-use-nullptr): its implicit `<=> 0`
};

struct DuplicateOwner {
  std::string cloud_id;
  std::vector<std::string> others;                          // the other owners, each as `workspace:address`
  auto operator<=>(const DuplicateOwner&) const = default;  // NOLINT(modernize-use-nullptr): its implicit `<=> 0`
};

struct HiddenDependency {
  std::string argument;
  std::vector<std::string> resources;
  std::vector<std::string> references;                        // to each local in turn, and what the last of them reads
  auto operator<=>(const HiddenDependency&) const = default;  // NOLINT(modernize-use-nullptr): its implicit `<=> 0`
};

struct IncidentalEdge {
  std::vector<std::string> resources;
  LabelKind kind = LabelKind::reference;
  std::string argument;
  Annotation annotation = Annotation::none;
  bool in_postcondition = false;
  std::optional<std::string> by_way_of;                     // the reference, unless it is to the resource itself
  auto operator<=>(const IncidentalEdge&) const = default;  // NOLINT(modernize-use-nullptr): its implicit `<=> 0`
};

struct MissingOutput {
  std::string argument, producer_workspace;
  bool is_pending = false;  // the producer still has it, until its next apply
  TFREACH_COLUMNS(argument, producer_workspace, is_pending)
  auto operator<=>(const MissingOutput&) const = default;  // NOLINT(modernize-use-nullptr): its implicit `<=> 0`
};

struct ModuleDependsOn {
  std::vector<std::string> data_sources;
  std::vector<std::string> awaited;                          // the items of the list
  auto operator<=>(const ModuleDependsOn&) const = default;  // NOLINT(modernize-use-nullptr): its implicit `<=> 0`
};

struct RedundantDependsOn {
  enum class ImpliedBy { argument, references, module_inputs };
  std::string reference;
  ImpliedBy implied_by = ImpliedBy::references;
  std::string argument;
  auto operator<=>(const RedundantDependsOn&) const = default;  // NOLINT(modernize-use-nullptr): its implicit `<=> 0`
};

struct SlowOutput {
  std::string reference;
  bool awaits_whole_module = false;
  std::size_t length = 0;  // of the chain of resources from `first` to `last`
  std::string first, last;
  auto operator<=>(const SlowOutput&) const = default;  // NOLINT(modernize-use-nullptr): its implicit `<=> 0`
};

struct StaleWorkspace {
  std::string captured_at;
  std::optional<int> days_behind;  // none where the request set the limit
  TFREACH_COLUMNS(captured_at, days_behind)
  auto operator<=>(const StaleWorkspace&) const = default;  // NOLINT(modernize-use-nullptr): its implicit `<=> 0`
};

using Problem = std::variant<DanglingId, DuplicateOwner, HiddenDependency, IncidentalEdge, MissingOutput,
                             ModuleDependsOn, RedundantDependsOn, SlowOutput, StaleWorkspace>;

struct Finding {
  std::string address;
  Problem problem;
  std::string file;  // empty without source
  int line = 0;
  // Findings of one rule that share a cause are reported once, as those in each call of one module are. Empty for none.
  std::string cause;
  std::vector<Hop> edges;  // that the cure removes
  std::string workspace;   // a rule that runs within one need not set it
  // No rule sets these:
  std::vector<std::string> also;     // the other addresses with this cause
  std::vector<std::string> callers;  // each `workspace:address`, if several workspaces share the line
  std::optional<Saving> saving;      // of all their edges together
  TFREACH_COLUMNS(workspace, address, file, line)

  LintRule rule() const { return static_cast<LintRule>(problem.index()); }
};

using Findings = std::vector<Finding>;

}  // namespace tfreach::query
