#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "query/session.hpp"

namespace tfreach::query {

struct Links {
  Table links;       // as the `links` view
  Table unresolved;  // as the `unresolved_links` view
  Table stated;      // workspace, reader, producer_workspace, evidence, in_effect
};

// Those with either end in the workspace, or all.
Links list_links(Session& session, std::optional<std::int64_t> workspace);

// The first few remote-state readers without a producer, outside these workspaces: workspace, address, total.
Table loose_readers(Session& session, const std::vector<std::string>& outside);

}  // namespace tfreach::query
