#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ingest/workspace/workspace.hpp"
#include "schema/provider_facts.hpp"

namespace tfreach::ingest {

// Some values are too short to search a whole workspace for, and some are changed on their way into an argument. They
// are only compared with the attributes of a producer that the argument is already thought to read. Each function
// returns the names of those that fit.

// The computed attributes that hold this small number, such as a launch template's `latest_version`.
std::vector<std::string_view> attributes_with_counter(const Workspace& workspace, const ProviderFacts& facts,
                                                      InstanceId producer, std::string_view counter);

// Those that stand in the text in another case or without their punctuation. Of a random value the start is enough,
// since it is often cut short.
std::vector<std::string_view> attributes_reworded_in(const Workspace& workspace, InstanceId producer,
                                                     std::string_view text);

// The letters and digits of a text, in lower case: what survives the edits that make it fit into a name.
std::string folded(std::string_view text);

}  // namespace tfreach::ingest
