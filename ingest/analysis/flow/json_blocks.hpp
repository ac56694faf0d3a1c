#pragma once

#include <optional>

#include "ingest/workspace/workspace.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

// The JSON syntax writes a nested block as it writes an object, and only the provider's schema tells them apart:
//
//   "root_block_device": {"volume_size": 20}    a block, in which the provider sets `volume_id`
//   "tags": {"Name": "web"}                     a value, all of which is configured
//
// This gives an instance's `body` with the former as blocks, judged by the catalogue and else by the recorded values.
// Nothing if no argument of the body could be a block.
std::optional<hcl::Body> with_json_blocks(const hcl::Body& body, const Workspace& workspace, const ProviderFacts& facts,
                                          InstanceId instance);

}  // namespace tfreach::ingest
