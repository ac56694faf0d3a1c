#pragma once

#include <string>
#include <vector>

#include "ingest/workspace/workspace.hpp"

namespace tfreach::ingest {

// `aws_subnet.a[var.zone].id` may read any of the subnets while the variable has no value, so evaluation mentions them
// all. But the argument's recorded value is the id of one. This drops the flows from that one's rivals: the same
// attribute of other objects of its type, of which the value shows nothing.
//
// `arguments` are the paths that could not be evaluated. The flows from `first` on are those into the consumer.
void narrow_to_recorded(const Workspace& workspace, InstanceId consumer, const std::vector<std::string>& arguments,
                        std::vector<Flow>& flows, std::size_t first);

}  // namespace tfreach::ingest
