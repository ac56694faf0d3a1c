#pragma once

#include <string_view>

#include "schema/identifier.hpp"
#include "schema/instance.hpp"

namespace tfreach::ingest {

// What an attribute's name says of its value.
struct NameMeaning {
  bool id = false;         // `id`, `zone_ids`
  bool reference = false;  // `role`, `subnet_group_name`: another object, by a name of no particular shape
  bool address = false;    // `endpoint`, `public_ip`
  bool digest = false;     // `etag`, `content_md5`
  bool key = false;        // may be an API key that has the shape of a UUID
};

NameMeaning meaning_of(std::string_view name);

// The shape of a stored attribute's value, given its name.
Shape shape_of(const Attribute& attribute);
using tfreach::shape_of;  // which this would otherwise hide

}  // namespace tfreach::ingest
