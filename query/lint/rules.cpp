#include "query/lint/rule.hpp"

namespace tfreach::query {

// Each is in the file of its name.
Findings hidden_dependencies(const LabeledGraph& graph);
Findings incidental_edges(const LabeledGraph& graph);
Findings module_depends_ons(const LabeledGraph& graph);
Findings redundant_depends_ons(const LabeledGraph& graph);
Findings slow_outputs(const LabeledGraph& graph);

const std::vector<Rule>& lint_rules() {
  static const std::vector<Rule> rules = {
      {.name = "hidden-dependency",
       .summary = "A dependency that shows only at the end of a chain of locals",
       .within = hidden_dependencies},
      {.name = "incidental-edge",
       .summary = "A wait for a resource only because of a tag, a description, count, for_each or a condition",
       .within = incidental_edges},
      {.name = "module-depends-on",
       .summary = "A depends_on on a module call, which defers the module's data sources",
       .within = module_depends_ons},
      {.name = "redundant-depends-on",
       .summary = "A depends_on that references already imply",
       .within = redundant_depends_ons},
      {.name = "slow-output",
       .summary = "A module output that makes its reader wait for a long chain",
       .within = slow_outputs},
  };
  return rules;
}

}  // namespace tfreach::query
