#pragma once

#include <vector>

#include "ingest/read/document/json_cursor.hpp"
#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// The paths at which a mirror of a value, such as `after_sensitive`, holds `true`.
std::vector<AttributePath> read_marked_paths(JsonCursor& mirror);

// A step of a path as JSON spells it: a string or a number.
PathStep to_step(const Json& step);

// Records what `value`, which is that of `origin`, holds at each of the marked paths.
void mark_values(const std::vector<AttributePath>& paths, const Json& value, const Address& origin,
                 Workspace& workspace);

// The same for an instance, which also keeps the paths.
void mark_sensitive(const std::vector<AttributePath>& paths, const Json& value, InstanceId instance,
                    Workspace& workspace);

}  // namespace tfreach::ingest
