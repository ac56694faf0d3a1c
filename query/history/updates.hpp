#pragma once

#include <vector>

#include "query/history/baseline.hpp"
#include "query/history/past_objects.hpp"
#include "query/history/timeline.hpp"

// What changed inside the objects that are the same at both times.
//
// The store has a plan's objects as its refresh found them. So they differ between two nights whether Terraform changed
// them or somebody else did, and the drift tells which. Take a group whose state says `ingress = []`, as other
// resources manage its rules. Every plan reports those rules as drift, and the object stays the same, so there is no
// change. On the night that a rule is added by hand, the object differs at `ingress`, and so does the drift: that is
// new drift. Where the object differs and the drift does not, the change was applied.
namespace tfreach::query {

struct DriftAtBothTimes {
  WorkspaceDrift before, after;
};

// The `updated` events, of which an object has two if some changes were applied and others are drift. `times` says, by
// instance, when it last changed.
std::vector<Event> find_updates(Session& session, const Baseline& baseline, const std::vector<MatchedObject>& objects,
                                const DriftAtBothTimes& drift, const std::map<std::int64_t, Timestamp>& times,
                                Gaps& gaps);

}  // namespace tfreach::query
