#pragma once

#include <cstdint>

namespace tfreach {

// Positions in Snapshot::nodes and Snapshot::instances.
using NodeId = std::uint32_t;
using InstanceId = std::uint32_t;

}  // namespace tfreach
