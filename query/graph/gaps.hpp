#pragma once

#include <string>
#include <vector>

#include "query/subject.hpp"

// What the declared graph leaves out. An empty list of workspaces means all.
namespace tfreach::query {

// The workspaces whose inputs can leave an edge out.
std::vector<std::string> thin_workspaces(Session& session, const std::vector<std::string>& workspaces);

// Their remote-state readers that lead nowhere: id (of the node), reader.
Table unlinked_readers(Session& session, const std::vector<std::string>& workspaces);

// Readers that may be reading one of these workspaces, which must be named.
std::vector<std::string> possible_readers(Session& session, const std::vector<std::string>& workspaces);

// Instances that have the subject's identifier pasted in, which makes no edge.
std::vector<std::string> pasted_holders(Session& session, const Subject& subject);

}  // namespace tfreach::query
