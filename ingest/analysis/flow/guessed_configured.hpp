#pragma once

#include "ingest/analysis/flow/configured.hpp"
#include "ingest/analysis/values/attributes.hpp"

namespace tfreach::ingest {

// For instances without source: guesses which of the attributes that others read are set in the configuration.
void guess_configured(const Workspace& workspace, const ProviderFacts& facts, const StoredValues& stored,
                      const std::vector<Flow>& flows, ConfiguredPaths& configured);

}  // namespace tfreach::ingest
