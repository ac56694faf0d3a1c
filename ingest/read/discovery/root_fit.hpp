#pragma once

#include <cstddef>
#include <set>
#include <string>

#include "ingest/read/discovery/discovery.hpp"

// Compares a plan or state with a root module by the addresses in them.
namespace tfreach::ingest {

// The managed resources and module calls at the top of a configuration, without keys: `aws_vpc.main`, `module.db`.
// Empty where they cannot be read; the ingest itself then says why.
using TopAddresses = std::set<std::string>;

TopAddresses addresses_recorded(const WorkspaceFiles& files, std::size_t max_size);
TopAddresses addresses_declared(const Estate& estate, const DefinedWorkspace& defined);

// Whether the module there has only settings, such as `required_version`, and no block that makes or gives anything.
bool declares_nothing(const std::string& directory);

// Whether they share enough addresses to confirm a match that rests on something else, such as a name.
bool may_belong(const TopAddresses& recorded, const TopAddresses& declared);

// How many addresses they share, if that is enough to pair them on no other ground; otherwise 0.
std::size_t fit_of(const TopAddresses& recorded, const TopAddresses& declared);

}  // namespace tfreach::ingest
