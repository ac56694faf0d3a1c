#pragma once

#include <vector>

#include "query/history/timeline.hpp"
#include "schema/difference.hpp"

namespace tfreach::query {

// A state catches up with the cloud at the next apply. A route table that was made with `route = []` then lists the
// route which an `aws_route` has managed all along, though nothing has changed.
//
// This drops such differences, and returns whether there were any. They are in attributes that were empty at `since`,
// and that the configuration leaves to the provider. One of them must also be explained by an attached object, which is
// one that held this object's id. Either that had the new ids already, as the route has its gateway's, or it was itself
// waiting for an attribute of the same name, as an elastic IP and its NAT gateway both are for `association_id`.
bool drop_filled_in(Session& session, const ObjectInterval& object, Timestamp since, const ValueTree& old_object,
                    std::vector<Difference>& differences);

}  // namespace tfreach::query
