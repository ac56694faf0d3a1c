#pragma once

#include <span>
#include <string>

#include "ingest/analysis/secrets/secrets.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// For Instance::tags: the object's own tags and the provider's default ones, in one JSON object. The value of a tag
// that is not among the `attributes` is null. Empty where the object cannot have tags, or they are not known.
std::string merge_tags(const InstanceValues& values, std::span<const Attribute> attributes, const Secrets& secrets);

}  // namespace tfreach::ingest
