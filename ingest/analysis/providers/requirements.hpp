#pragma once

#include <string>

#include "ingest/workspace/workspace.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

struct Requirements {
  ById<NodeId, std::string> of_blocks;  // each as Node::requirement
  ProviderFacts facts;                  // which assume them
};

// What is known of the provider of each resource: its locked version, or else its constraints and what its recorded
// attributes give away.
Requirements find_requirements(const Workspace& workspace, const ProviderFacts& facts);

// The locked version, or else the constraints. A lock that the constraints have left behind is replaced by the next
// `terraform init -upgrade`.
std::string stated_constraints(const UsedProvider& provider);

}  // namespace tfreach::ingest
