#pragma once

#include <vector>

#include "ingest/read/document/json_cursor.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// The paths at which a mirror of a value, such as `after_sensitive`, holds `true`.
std::vector<AttributePath> read_marked_paths(JsonCursor& mirror);

// A step of a path as JSON spells it: a string or a number.
PathStep to_step(const Json& step);

// Adds what `value` holds at each path to the secrets.
void add_secrets(const std::vector<AttributePath>& paths, const Json& value, Secrets& secrets);

// The same, and notes the paths in `values`.
void mark_sensitive(const std::vector<AttributePath>& paths, const Json& value, InstanceValues& values,
                    Secrets& secrets);

}  // namespace tfreach::ingest
