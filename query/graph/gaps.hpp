#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "query/columns.hpp"
#include "query/subject.hpp"

// What the declared graph leaves out. An empty list of workspaces means all.
namespace tfreach::query {

// What may hide a part of one answer. Readers and holders are named as `WORKSPACE:ADDRESS`.
struct GraphGaps {
  std::vector<std::string> workspaces;         // those that the answer rests on
  std::vector<std::string> missing_edges;      // those of them whose inputs can leave an edge out
  std::vector<std::string> unlinked_readers;   // of remote state, which lead to no workspace
  std::vector<std::string> ambiguous_readers;  // which match one of the workspaces, and another as well
  std::vector<std::string> pasted_holders;     // of an identifier of the subject, which makes no edge

  bool may_hide_edges() const {
    return !missing_edges.empty() || !unlinked_readers.empty() || !ambiguous_readers.empty();
  }
};

// The gaps of an answer that follows no link.
GraphGaps gaps_inside(Session& session, const std::vector<std::string>& workspaces);

// The gaps of an answer that follows every link from these workspaces.
GraphGaps gaps_with_links(Session& session, const std::vector<std::string>& workspaces);

// The gaps of an answer about what depends on the subject, in these workspaces.
GraphGaps gaps_of_dependents(Session& session, const std::vector<std::string>& workspaces, const Subject& subject);

struct UnlinkedReader {
  std::int64_t id = 0;  // of its node
  std::string reader;
  TFREACH_COLUMNS(id, reader)
};

std::vector<UnlinkedReader> unlinked_readers(Session& session, const std::vector<std::string>& workspaces);

}  // namespace tfreach::query
