#pragma once

#include <vector>

#include "query/history/timeline.hpp"
#include "schema/difference.hpp"

namespace tfreach::query {

// A state catches up with the cloud at the next apply. A route table that was made with `route = []` then lists the
// route which an `aws_route` has managed all along, though nothing has changed.
//
// This drops such differences, and returns whether there were any. They are of attributes that were empty at `since`
// and are left to the provider. As proof, one must have an id that was then held by an object attached to this one.
// Or that object had yet to learn the id too, under the same name: an address and its gateway share `association_id`.
bool drop_filled_in(Session& session, const ObjectInterval& object, Timestamp since, const ValueTree& old_object,
                    std::vector<Difference>& differences);

}  // namespace tfreach::query
