#include "query/lint/dangling_ids.sql.hpp"
#include "query/lint/duplicate_owners.sql.hpp"
#include "query/lint/missing_outputs.sql.hpp"
#include "query/lint/rule.hpp"
#include "query/lint/stale_workspaces.sql.hpp"

namespace tfreach::query {

// Each is in the file of its name.
Findings hidden_dependencies(const LabeledGraph& graph);
Findings incidental_edges(const LabeledGraph& graph);
Findings module_depends_ons(const LabeledGraph& graph);
Findings redundant_depends_ons(const LabeledGraph& graph);
Findings slow_outputs(const LabeledGraph& graph);

const std::vector<Rule>& lint_rules() {
  static const std::vector<Rule> rules = {
      {.name = "dangling-id",
       .summary = "A held id that nobody manages any more, and that no reference will mend",
       .sql = embedded::dangling_ids_sql},
      {.name = "duplicate-owner",
       .summary = "An object that two workspaces manage",
       .sql = embedded::duplicate_owners_sql},
      {.name = "hidden-dependency",
       .summary = "A dependency that shows only at the end of a chain of locals",
       .within = hidden_dependencies},
      {.name = "incidental-edge",
       .summary = "A wait for a resource only because of a tag, a description, count, for_each or a condition",
       .within = incidental_edges},
      {.name = "missing-output",
       .summary = "An output that another workspace reads and that no longer exists",
       .sql = embedded::missing_outputs_sql},
      {.name = "module-depends-on",
       .summary = "A depends_on on a module call, which defers the module's data sources",
       .within = module_depends_ons},
      {.name = "redundant-depends-on",
       .summary = "A depends_on that references already imply",
       .within = redundant_depends_ons},
      {.name = "slow-output",
       .summary = "A module output that makes its reader wait for a long chain",
       .within = slow_outputs},
      {.name = "stale-workspace",
       .summary = "A workspace whose latest export is two days or more behind the others",
       .sql = embedded::stale_workspaces_sql},
  };
  return rules;
}

}  // namespace tfreach::query
