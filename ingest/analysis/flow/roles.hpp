#pragma once

#include <optional>
#include <string_view>

#include "schema/address.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

// What a catalogue says of a schema path. Nothing where it is silent, as it is on every data source.
const Fact* fact_of(const ProviderFacts& facts, const Address& address, std::string_view path);
std::optional<SchemaRole> role_of(const ProviderFacts& facts, const Address& address, std::string_view path);

bool may_be_argument(const ProviderFacts& facts, const Address& address, std::string_view attribute);

}  // namespace tfreach::ingest
