#pragma once

#include "preview/definitions.hpp"
#include "query/gaps.hpp"

namespace tfreach::preview {

// The units of a Terragrunt stack are copies that `terragrunt stack generate` makes, and are seldom committed. So both
// trees usually have the checkout's copies, or none, and an edit of what they are made from does not show in them.
// This gives a gap for each unit of such an edited stack, or for the stack itself if no unit of it is known.
query::Gaps gaps_of_edited_stacks(TreeFiles& files, const ingest::Estate& base, const ingest::Estate& edited,
                                  const std::map<std::string, DefinedTwice>& workspaces,
                                  std::span<const StoredDefinition> stored);

}  // namespace tfreach::preview
