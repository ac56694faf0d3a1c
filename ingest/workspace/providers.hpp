#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "schema/used_provider.hpp"

namespace tfreach::ingest {

// The entry for a provider, however its source is spelled. A new one is added in its place in the order.
UsedProvider& provider_entry(std::vector<UsedProvider>& providers, std::string_view source);

// Adds the terms of a version constraint that `all`, or the provider, does not have yet.
void constrain(std::string& all, std::string_view constraint);
inline void constrain(UsedProvider& provider, std::string_view constraint) {
  constrain(provider.constraint, constraint);
}

}  // namespace tfreach::ingest
