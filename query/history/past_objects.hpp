#pragma once

#include <map>
#include <vector>

#include "query/session.hpp"
#include "schema/instance.hpp"
#include "schema/kept.hpp"
#include "schema/value_tree.hpp"

namespace tfreach::query {

// What the store had of these instances at that time, up to a level: attributes and settings together, in the shape of
// the state. Every instance has an entry.
std::map<std::int64_t, ValueTree> objects_at(Session& session, const std::vector<std::int64_t>& instances,
                                             Timestamp time, Kept level);

struct ObjectDrift {
  bool is_gone = false;
  std::vector<DriftedPath> paths;  // none where they are not known
};

// By instance, for those that had drifted.
using WorkspaceDrift = std::map<std::int64_t, ObjectDrift>;

WorkspaceDrift drift_at(Session& session, std::int64_t workspace, Timestamp time);

}  // namespace tfreach::query
