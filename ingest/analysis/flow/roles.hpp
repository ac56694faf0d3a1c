#pragma once

#include <optional>
#include <string_view>

#include "ingest/workspace/workspace.hpp"
#include "schema/address.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

// What a catalogue says of a schema path. Nothing where it is silent, as it is on every data source.
const Fact* fact_of(const ProviderFacts& facts, const Address& address, std::string_view path);
std::optional<SchemaRole> role_of(const ProviderFacts& facts, const Address& address, std::string_view path);

// Who chose a recorded value. A state does not say, and yet a replacement keeps only what the configuration chose.
enum class Chooser { configuration, provider, either };

// Judges by the catalogue, by the arguments that a plan lists, and by the value itself.
Chooser chooser_of(const Workspace& workspace, const ProviderFacts& facts, InstanceId instance, std::string_view path);

// The last name on a path: `subnet_ids` of `vpc_config[0].subnet_ids[2]`.
std::string last_name_of(std::string_view path);

}  // namespace tfreach::ingest
