#pragma once

#include "ingest/language/json.hpp"

namespace tfreach::ingest {

// Rebuilds nested values from the flat attributes of Terraform 0.11: `ids.#`, `ids.0`, `tags.%`, `tags.Name`.
Json expand_flatmap(const Json& flat, JsonArena& arena);

}  // namespace tfreach::ingest
