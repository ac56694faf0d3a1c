#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "ingest/analysis/graph/declared_graph.hpp"
#include "schema/prediction.hpp"
#include "schema/provider_facts.hpp"

// What Terraform refuses in a configuration whatever its values are: a reference to nothing, a missing argument, a
// cycle.
//
// Only what an edit brings is reported. The base tree was applied, so a fault that it seems to have too shows a limit
// of what is known here, such as a file that a build generates.
namespace tfreach::ingest {

struct ValidatedTree {
  const Workspace& workspace;  // read from its source alone
  const DeclaredGraph& graph;
  std::function<std::set<Address>()> instances;  // of its resources and data sources
};

struct Validation {
  std::vector<PredictedFailure> failures;
  std::vector<Warning> gaps;
  bool is_rejected = false;  // Terraform surely stops before it plans anything
};

// `base` is null for a workspace that the edit adds.
Validation validate_edit(const ValidatedTree* base, const ValidatedTree& edited, const ProviderFacts& facts,
                         const std::string& terraform_version);

}  // namespace tfreach::ingest
