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

}  // namespace tfreach::ingest
