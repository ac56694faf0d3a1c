#pragma once

#include <cstdint>
#include <string_view>

#include "query/session.hpp"

namespace tfreach::query {

// Where an identifier, a name or a tag stands in the estate.
struct Found {
  Table owners;                 // workspace, address, attribute, value, deposed, action, in_state
  Table holders;                // the same, and pasted in place of in_state
  Table former_owners;          // workspace, address, attribute, value, last_seen_at, gone_at, replaced_by
  std::int64_t unsearched = 0;  // workspaces with neither a plan nor a state
};

// `term` is an id, an ARN, a name, an IP address, a host name or `TAG=VALUE`.
Found find(Session& session, std::string_view term);

// Just the owners that `find` lists, for use in another question. They also have the columns id and node.
Table owners_of(Session& session, std::string_view term);

}  // namespace tfreach::query
