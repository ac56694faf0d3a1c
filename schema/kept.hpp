#pragma once

#include "schema/enum_names.hpp"

namespace tfreach {

// Which of a workspace's values an ingest stores. Each level includes the one before it, and none includes a secret.
enum class Kept {
  identifiers,  // and tags: `--no-settings`
  settings,     // booleans, numbers and short words at the paths that providers declare
  values,       // `--values`
};
constexpr auto names_of(Kept) { return name_list("identifiers", "settings", "values"); }

}  // namespace tfreach
