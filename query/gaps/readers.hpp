#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/gaps.hpp"

// Readers in other workspaces that a change could reach, although no link leads there.
namespace tfreach::query {

// The remote-state readers without a producer that could be reading a root output of these workspaces which passes the
// filter; without one, any output.
Gaps possible_readers(Session& session, const std::vector<std::string>& workspaces, const NodeFilter& filter = nullptr);

// The data sources that look up one of these instances, or a twin of it in another workspace.
Gaps ambiguous_lookups(Session& session, const std::vector<std::int64_t>& instances);

// The readers that are linked to the state of one of these workspaces, and may use more of it than their links say.
struct DoubtfulReaders {
  std::vector<std::int64_t> instances;
  std::vector<std::string> workspaces;
};
DoubtfulReaders doubtful_readers(Session& session, const std::vector<std::string>& workspaces);

}  // namespace tfreach::query
